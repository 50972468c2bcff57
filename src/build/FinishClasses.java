import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The step of the build that prepares the library's inner classes for a cold JVM. Running it twice changes nothing. */
final class FinishClasses {
    private FinishClasses() {}

    /** The argument is the folder of classes. They and their dependencies must be on the class path. */
    public static void main(String[] arguments) throws IOException {
        Path classes = Path.of(arguments[0]);
        ClassFile format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())
                        .cached()));
        try (Stream<Path> files =
                Files.walk(classes.resolve(Files.exists(classes.resolve("mpi")) ? "mpi" : "io/jccl/internal"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                // The tools are in no hurry.
                if (!file.startsWith(classes.resolve("io/jccl/internal/bench"))
                        && !file.startsWith(classes.resolve("io/jccl/internal/cli"))) {
                    LambdaClasses.apply(format, classes, file);
                }
                PadOutOfLine.apply(format, file);
            }
        }
    }
}
