package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** jccl's own package {@code mpi}, against the real mpi.jar. */
@Tag("slow")
class MpiPackageTest {
    private static final Path REAL = Path.of("native-config/local/mpi.jar");

    private static final String ALL_TO_ALL_W =
            "public final void mpi.Comm.allToAllw(%1$s,int[],int[],mpi.Datatype[],%1$s,int[],int[],mpi.Datatype[]) throws mpi.MPIException";

    /** What only one of Open MPI 4 and 5 has. */
    private static final List<String> OF_ONE_VERSION = List.of(
            ALL_TO_ALL_W.formatted("java.nio.Buffer"),
            ALL_TO_ALL_W.formatted("java.lang.Object"),
            "protected static long mpi.Errhandler.getAbort()",
            "public static final int mpi.MPI.ERR_PROC_ABORTED",
            "public static final mpi.Errhandler mpi.MPI.ERRORS_ABORT");

    private static Mpirun.Outcome run(Mpirun launch, String command, Class<?> program, String argument)
            throws Exception {
        // The real jar is on the class path of both, as it would be in a fat jar.
        return launch.jccl(
                command,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Mpirun.testClassPath() + ":" + REAL,
                program.getName(),
                argument);
    }

    @Test
    void hasThePublicAndProtectedMembersOfMpiJar() throws Exception {
        List<String> ofBothVersions = Stream.concat(members(REAL).stream(), OF_ONE_VERSION.stream())
                .distinct()
                .sorted()
                .toList();
        assertThat(members(Path.of("target/jccl-mpi.jar")))
                .hasSizeGreaterThan(700)
                .containsExactlyElementsOf(ofBothVersions);
    }

    @Test
    void aTourFindsTheSameOnBothJarsAndOnMpich(@TempDir Path folder) throws Exception {
        run(Mpirun.ranks(3), "run", Tour.class, folder + "/real").assertSucceeded();
        assertThat(run(Mpirun.ranks(3), "run-mpi", Tour.class, folder + "/ours")
                        .assertSucceeded()
                        .output())
                .doesNotContain("jccl:");
        assertSameFindings(folder, "ours");
        run(Installs.launch("mpich4", 3), "run-mpi", Tour.class, folder + "/mpich")
                .assertSucceeded();
        assertSameFindings(folder, "mpich");
    }

    @Test
    void whereTheyDifferTheStandardDecidesAndAMismatchEndsTheJob() throws Exception {
        Mpirun.Outcome outcome = run(Mpirun.ranks(2), "run-mpi", Departures.class, "none");
        assertThat(outcome.lines("passed")).as(outcome.output()).hasSize(2);

        assertThat(outcome.output())
                .contains("rank 0 called allReduce(1 FLOAT64, SUM); rank 1 called allReduce(1 FLOAT64, MAX)");
        assertThat(outcome.status()).as("MPI.ERR_NOT_SAME").isEqualTo(40);
    }

    @Test
    void anUnchangedProgramGetsOneProfile() throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(2)
                .env("JCCL_PROFILE", "on")
                .jccl("run-mpi", "-XX:TieredStopAtLevel=1", "docs/examples/MpiSolver.java", "2")
                .assertSucceeded();
        assertThat(outcome.lines("jccl profile of 2 ranks"))
                .as(outcome.output())
                .hasSize(1);
        assertThat(outcome.lines("- ")).anyMatch(row -> row.contains(" allReduce "));
    }

    @Test
    void theExampleGivesOneResultOnBothJars() throws Exception {
        List<List<String>> results = new ArrayList<>();
        for (String command : List.of("run", "run-mpi")) {
            results.add(Mpirun.ranks(2)
                    .jccl(command, "-XX:TieredStopAtLevel=1", "docs/examples/MpiSolver.java", "2")
                    .assertSucceeded()
                    .lines("checksum"));
        }
        assertThat(results.getFirst()).hasSize(1).isEqualTo(results.getLast());
    }

    private static void assertSameFindings(Path folder, String name) throws IOException {
        for (int rank = 0; rank < 3; rank++) {
            assertThat(Files.readAllLines(folder.resolve(name + rank)))
                    .containsExactlyElementsOf(Files.readAllLines(folder.resolve("real" + rank)));
        }
    }

    /** Whether a method is native is no part of how it links. */
    private static List<String> members(Path jar) throws Exception {
        List<String> lines = new ArrayList<>();
        URL[] path = {
            jar.toUri().toURL(),
            Path.of("target/jccl.jar").toUri().toURL(),
            Path.of("target/lib/jccl-mpi-core.jar").toUri().toURL()
        };
        try (JarFile file = new JarFile(jar.toFile());
                URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            for (String name : file.stream()
                    .map(java.util.zip.ZipEntry::getName)
                    .filter(entry -> entry.matches("mpi/[\\w$]+\\.class"))
                    .toList()) {
                Class<?> type = Class.forName(name.replace(".class", "").replace('/', '.'), false, loader);
                if (Modifier.isPublic(type.getModifiers())) {
                    lines.add(type.toGenericString() + " " + type.getSuperclass() + " "
                            + Arrays.toString(type.getInterfaces()));
                    Stream.<Member[]>of(
                                    type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields())
                            .flatMap(Stream::of)
                            .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                            .map(member -> member instanceof Executable code
                                    ? code.toGenericString()
                                    : ((Field) member).toGenericString())
                            .forEach(line -> lines.add(line.replace("native ", "")));
                }
            }
        }
        return lines.stream().sorted().toList();
    }
}
