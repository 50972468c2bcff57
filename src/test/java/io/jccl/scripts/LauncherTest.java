package io.jccl.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.scripts.Script.Result;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code mpirun-scripts/jccl}, always called through a symlink in a folder with an awkward name. */
class LauncherTest {
    private static final Path TEST_CLASSES = Path.of(URI.create(
            Probe.class.getProtectionDomain().getCodeSource().getLocation().toString()));

    private Path folder;
    private Script jccl;

    /** Reports what a rank was given, one short line at a time so that ranks' output cannot mix. */
    public static final class Probe {
        public static void main(String[] arguments) throws ClassNotFoundException {
            Class.forName("org.slf4j.Logger");
            Class.forName("jdk.incubator.vector.FloatVector");
            System.out.println("arguments=" + encode(List.of(arguments)));
            System.out.println("timeout=" + System.getenv("JCCL_TIMEOUT"));
            System.out.println("signals=" + System.getenv("UCX_ERROR_SIGNALS"));
            System.out.println("libraries=" + System.getProperty("java.library.path"));
        }

        static String encode(List<String> words) {
            return HexFormat.of().formatHex(String.join("\0", words).getBytes(UTF_8));
        }

        private Probe() {}
    }

    @BeforeEach
    void linkTheLauncher(@TempDir Path temporary) throws IOException {
        folder = Files.createDirectory(temporary.resolve("it's a folder"));
        Path link = Files.createSymbolicLink(folder.resolve("jccl"), Script.CHECKOUT.resolve("mpirun-scripts/jccl"));
        jccl = new Script(link, folder);
    }

    @AfterEach
    void deleteLinks() throws IOException {
        Script.deleteLinks(folder);
    }

    @Test
    void everyRankGetsArgumentsAndSettingsUnchanged() throws Exception {
        List<String> awkward =
                List.of(":", "--mca", "a", "b", "", "x y", "\"q\"", "$HOME", "*", "-cp", "z", "--", "l\nm");
        int ranks = 3;
        List<String> command = new ArrayList<>(List.of("run", "-np", Integer.toString(ranks), "--"));
        command.addAll(List.of("-Djava.library.path=/my libs", "-cp", TEST_CLASSES.toString(), Probe.class.getName()));
        command.addAll(awkward);

        Result result = jccl.with("JCCL_TIMEOUT", " 30s ").run(command);

        assertThat(result.status()).as(result.err()).isZero();
        for (String line : List.of("arguments=" + Probe.encode(awkward), "timeout= 30s ", "signals=")) {
            assertThat(result.out().lines().filter(line::equals)).as(line).hasSize(ranks);
        }
        assertThat(result.out()).contains("libraries=/my libs");
    }

    @Test
    void runsAJarOnTwoRanksByDefault() throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Probe.class.getName());
        manifest.getMainAttributes()
                .put(Attributes.Name.CLASS_PATH, TEST_CLASSES.toUri().toString());
        new JarOutputStream(Files.newOutputStream(folder.resolve("my app.jar")), manifest).close();

        Result result = jccl.run("run", "-jar", "my app.jar", "-jar");

        assertThat(result.status()).as(result.err()).isZero();
        String expected = "arguments=" + Probe.encode(List.of("-jar"));
        assertThat(result.out().lines().filter(expected::equals)).hasSize(2);
    }

    @Test
    void variablesReachRanksThatInheritNothing() throws Exception {
        // Like a remote rank, which sees only what the launcher itself was told to set.
        Path launcher = Script.stub(
                folder.resolve("remote"), "[ $1 = -n ] && shift 2 && exec env -i UCX_ERROR_SIGNALS=ILL \"$@\"");

        Result result = jccl.with("JCCL_MPIRUN", launcher)
                .with("JCCL_TIMEOUT", "5m")
                .with("CLASSPATH", TEST_CLASSES)
                .run("run", Probe.class.getName());

        assertThat(result.out().lines()).as(result.err()).contains("timeout=5m", "signals=ILL");
    }

    @ParameterizedTest
    @CsvSource({"run, 0, 0", "run, 7, 7", "bench, 0, 0", "bench, 1, 1", "bench, 2, 2", "bench, 134, 1"})
    void exitStatusFollowsTheLaunchers(String command, int launcherStatus, int expected) throws Exception {
        Path launcher = Script.stub(folder.resolve("launcher"), "exit " + launcherStatus);

        assertThat(jccl.with("JCCL_MPIRUN", launcher).run(command, "x").status())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "run, nothing to run",
        "run -np 4 --, nothing to run",
        "run -np 4 App.java, -- must follow",
        "bench -np 4 allreduce, -- must follow",
        "run App.java -- x, goes to mpirun",
        "run -cp, needs a path",
        "run -jar absent.jar, no file 'absent.jar'",
        "classpath extra, takes no arguments"
    })
    void wrongUsageExitsWithTwo(String arguments, String message) throws Exception {
        Result result = jccl.run(arguments.split(" ", -1));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(message);
    }

    @Test
    void helpNeedsNoLauncher() throws Exception {
        jccl.with("JCCL_MPIRUN", "no-such-launcher");

        assertThat(jccl.run("help").out()).contains("Usage: jccl");
        assertThat(jccl.run("bench", "--help").err()).doesNotContain("JCCL_MPIRUN");
        assertThat(jccl.run("run", "App.java").err()).contains("JCCL_MPIRUN is 'no-such-launcher'");
    }

    @Test
    void classPathLeavesOutTheToolsAndAnotherMpisJar() throws Exception {
        Path launcher = Script.stub(folder.resolve("other"), "echo 'mpirun (Open MPI) 99.0.0'");

        Result result = jccl.with("JCCL_MPIRUN", launcher).run("classpath");

        assertThat(result.out())
                .contains("jccl.jar", "slf4j-api.jar")
                .doesNotContain("mpi.jar", "tools.jar", "picocli");
    }
}
