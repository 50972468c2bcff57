package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.reflect.AccessFlag;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The programs of this package, which the other tests launch, must call every public method of jccl's package {@code mpi}. */
class EveryMethodTest {
    /** Their constructors always throw, so nothing can call their instances' methods. */
    private static final Set<String> WITHOUT_INSTANCES = Set.of("mpi/Win", "mpi/File");

    @Test
    void everyPublicMethodIsCalledByAProgram() throws Exception {
        Map<String, ClassModel> classes;
        try (FileSystem jar = FileSystems.newFileSystem(Path.of("target/jccl-mpi.jar"))) {
            classes = classesIn(jar.getPath("mpi"));
        }
        Set<String> uncalled = new TreeSet<>();
        classes.forEach((name, type) -> type.methods().stream()
                .filter(method -> isCallable(type, method))
                .forEach(method -> uncalled.add(name + "." + method.methodName() + method.methodType())));
        assertThat(uncalled).hasSizeGreaterThan(400);

        Map<String, ClassModel> programs =
                classesIn(Path.of(Tour.class.getResource("Tour.class").toURI()).getParent());
        classes.putAll(programs);
        for (ClassModel program : programs.values()) {
            for (PoolEntry entry : program.constantPool()) {
                if (entry instanceof MemberRefEntry member) {
                    // A call names the class of its receiver, which may have inherited the method.
                    ClassModel type = classes.get(member.owner().asInternalName());
                    String method = "." + member.name() + member.type();
                    while (type != null) {
                        uncalled.remove(type.thisClass().asInternalName() + method);
                        type = declares(type, method)
                                ? null
                                : classes.get(type.superclass().orElseThrow().asInternalName());
                    }
                }
            }
        }
        // The programs compile against one mpi.jar, so Habits calls the other version's allToAllw by reflection.
        assertThat(uncalled).singleElement().asString().startsWith("mpi/Comm.allToAllw(");
    }

    private static boolean declares(ClassModel type, String method) {
        return type.methods().stream().anyMatch(own -> method.equals("." + own.methodName() + own.methodType()));
    }

    private static boolean isCallable(ClassModel type, MethodModel method) {
        return type.flags().has(AccessFlag.PUBLIC)
                && method.flags().has(AccessFlag.PUBLIC)
                && !method.flags().has(AccessFlag.SYNTHETIC)
                && !method.methodName().equalsString("<init>")
                && (method.flags().has(AccessFlag.STATIC)
                        || !WITHOUT_INSTANCES.contains(type.thisClass().asInternalName()));
    }

    private static Map<String, ClassModel> classesIn(Path folder) throws Exception {
        Map<String, ClassModel> classes = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                ClassModel type = ClassFile.of().parse(Files.readAllBytes(file));
                classes.put(type.thisClass().asInternalName(), type);
            }
        }
        return classes;
    }
}
