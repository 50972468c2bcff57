package io.jccl.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Launches a program of the tests with {@code jccl run}, on loopback only and under a deadline. */
public final class Mpirun {
    public static final Path ROOT = Path.of("").toAbsolutePath();

    private static final Duration DEADLINE = Duration.ofSeconds(150);

    /** The ways in which Open MPI can carry the messages. */
    public enum Fabric {
        SHARED_MEMORY(),
        TCP("--mca", "btl", "tcp,self", "--mca", "pml", "ob1"),
        UCX("--mca", "pml", "ucx", "--mca", "pml_ucx_tls", "any", "--mca", "pml_ucx_devices", "any");

        private final String flags;

        Fabric(String... flags) {
            this.flags = String.join(" ", flags);
        }
    }

    /** How a launch ended. */
    public record Outcome(int status, String output) {
        public Outcome assertSucceeded() {
            assertThat(status)
                    .as("the exit status, after printing:%n%s", output)
                    .isZero();
            return this;
        }

        public List<String> lines(String prefix) {
            return output.lines().filter(line -> line.startsWith(prefix)).toList();
        }
    }

    /** A launch that is under way. */
    public record Running(Process process, Path log) {
        public String output() throws IOException {
            return new String(Files.readAllBytes(log), UTF_8);
        }

        /** Waits until the output so far passes {@code test}, and returns it. */
        public String awaitOutput(Predicate<String> test) throws IOException, InterruptedException {
            long start = System.nanoTime();
            while (!test.test(output())) {
                if (!process.isAlive() || System.nanoTime() - start > DEADLINE.toNanos()) {
                    String output = finish().output();
                    assertThat(test.test(output))
                            .as("the awaited output, in:%n%s", output)
                            .isTrue();
                    return output;
                }
                Thread.sleep(20);
            }
            return output();
        }

        public Outcome finish() throws IOException, InterruptedException {
            try {
                assertThat(process.waitFor(DEADLINE))
                        .as("ended within %s, having printed:%n%s", DEADLINE, output())
                        .isTrue();
                return new Outcome(process.exitValue(), output());
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                Files.delete(log);
            }
        }
    }

    private final List<String> launcherFlags = new ArrayList<>();
    private final List<String> javaFlags = new ArrayList<>();
    private final List<String> prefix = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();

    private Mpirun(int ranks) {
        launcherFlags.addAll(List.of("-np", Integer.toString(ranks)));
        environment.put("OMPI_MCA_oob_tcp_if_include", "lo");
        environment.put("OMPI_MCA_btl_tcp_if_include", "lo");
        environment.put("UCX_TLS", "sm,self");
    }

    public static Mpirun ranks(int ranks) {
        return new Mpirun(ranks);
    }

    public Mpirun over(Fabric fabric) {
        return fabric.flags.isEmpty() ? this : flags(fabric.flags.split(" ", -1));
    }

    public Mpirun flags(String... flags) {
        launcherFlags.addAll(List.of(flags));
        return this;
    }

    public Mpirun java(String... flags) {
        javaFlags.addAll(List.of(flags));
        return this;
    }

    /** Skips the optimising compiler, which on few cores costs a short run more than it gains. */
    public Mpirun quickStart() {
        return java("-XX:TieredStopAtLevel=1");
    }

    public Mpirun env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Mpirun without(String variable) {
        environment.remove(variable);
        return this;
    }

    /** Runs the launch under another command. */
    public Mpirun under(String... command) {
        prefix.addAll(List.of(command));
        return this;
    }

    public Outcome run(Class<?> program, String... arguments) throws IOException, InterruptedException {
        return start(program, arguments).finish();
    }

    public Running start(Class<?> program, String... arguments) throws IOException {
        List<String> java = new ArrayList<>(List.of("-cp", testClassPath()));
        java.addAll(javaFlags);
        java.add(program.getName());
        java.addAll(List.of(arguments));
        return launch("run", java);
    }

    /** Runs another of {@code jccl}'s commands, or {@code run} with all of java's arguments. */
    public Outcome jccl(String command, String... arguments) throws IOException, InterruptedException {
        return launch(command, List.of(arguments)).finish();
    }

    /** Runs any command with this launch's environment and deadline. */
    public Running exec(List<String> command) throws IOException {
        Path log = Files.createTempFile("jccl-launch", ".log");
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(prefix.stream(), command.stream()).toList());
        builder.environment().keySet().removeIf(name -> name.startsWith("JCCL_"));
        builder.environment().putAll(environment);
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        process.getOutputStream().close();
        return new Running(process, log);
    }

    /** The tests' classes and AssertJ, but no SLF4J provider. */
    public static String testClassPath() {
        return Stream.of(Mpirun.class, Jobs.class, org.assertj.core.api.Assertions.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .map(location ->
                        Path.of(java.net.URI.create(location.toString())).toString())
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }

    private Running launch(String command, List<String> arguments) throws IOException {
        List<String> words =
                new ArrayList<>(List.of(ROOT.resolve("mpirun-scripts/jccl").toString(), command));
        words.addAll(launcherFlags);
        words.add("--");
        words.addAll(arguments);
        return exec(words);
    }
}
