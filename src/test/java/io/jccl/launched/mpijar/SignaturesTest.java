package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The library is compiled against {@code src/mpi-signatures}, and must link against the real mpi.jar. */
class SignaturesTest {
    private static final Path CLASSES = Path.of("src/mpi-signatures/target/classes");

    @Test
    void mpiJarHasEverySignatureAndNoneIsAConstant() throws Exception {
        try (URLClassLoader signatures =
                        new URLClassLoader(new URL[] {CLASSES.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
                Stream<Path> files = Files.list(CLASSES.resolve("mpi"))) {
            List<String> names = files.map(
                            file -> "mpi." + file.getFileName().toString().replace(".class", ""))
                    .filter(name -> !name.endsWith("package-info"))
                    .toList();
            assertThat(names).contains("mpi.MPI", "mpi.Intracomm");
            for (String name : names) {
                Class<?> declared = Class.forName(name, false, signatures);
                Class<?> real = Class.forName(name, false, getClass().getClassLoader());
                assertThat(linkage(real)).as(name).containsAll(linkage(declared));
                assertThat(declared.getFields()).noneMatch(field -> Modifier.isFinal(field.getModifiers()));
            }
        }
    }

    /** What a caller's bytecode relies on. */
    private static List<String> linkage(Class<?> type) {
        Stream<String> methods = Stream.of(type.getMethods())
                .map(method -> describe(method.getModifiers(), method.getReturnType(), method.getName())
                        + Arrays.toString(method.getParameterTypes())
                        + Arrays.toString(method.getExceptionTypes()));
        Stream<String> fields = Stream.of(type.getFields())
                .map(field -> describe(field.getModifiers(), field.getType(), field.getName()));
        return Stream.concat(Stream.of(type + " extends " + type.getSuperclass()), Stream.concat(methods, fields))
                .toList();
    }

    private static String describe(int modifiers, Class<?> type, String name) {
        return Modifier.toString(modifiers & Modifier.STATIC) + " " + type.getName() + " " + name;
    }
}
