package io.jccl.scripts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs one of the project's shell scripts, with a deadline. */
final class Script {
    /** Maven runs tests from the top of the checkout. */
    static final Path CHECKOUT = Path.of("").toAbsolutePath();

    private static final int DEADLINE_SECONDS = 90;

    record Result(int status, String out, String err) {}

    private final Path path;
    private final Path folder;
    private final ProcessBuilder builder = new ProcessBuilder();

    Script(Path path, Path folder) {
        this.path = path;
        this.folder = folder;
        Map<String, String> environment = builder.directory(folder.toFile()).environment();
        environment.keySet().removeIf(name -> name.startsWith("JCCL_") || name.equals("CLASSPATH"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("OMPI_MCA_oob_tcp_if_include", "lo");
        environment.put("OMPI_MCA_btl_tcp_if_include", "lo");
        environment.put("UCX_TLS", "sm,self");
    }

    /** Writes a stand-in for a program. */
    static Path stub(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    /** Spares the log JUnit's warning for each link that leads out of a temporary folder. */
    static void deleteLinks(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path link : files.filter(Files::isSymbolicLink).toList()) {
                Files.delete(link);
            }
        }
    }

    Script with(String variable, Object value) {
        builder.environment().put(variable, value.toString());
        return this;
    }

    Result run(String... arguments) throws IOException, InterruptedException {
        return run(List.of(arguments));
    }

    Result run(List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(arguments);
        command.addFirst(path.toString());
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        Process process = builder.command(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.getOutputStream().close();
        if (!process.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            throw new AssertionError(command + " outlasted " + DEADLINE_SECONDS + " s:\n" + Files.readString(err));
        }
        return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }
}
