package io.jccl.internal.bench;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this JVM's compilers are doing. */
public final class Jit {
    private Jit() {}

    /** Time spent on compilations that have finished. */
    public static long totalMillis() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler != null && compiler.isCompilationTimeMonitoringSupported()
                ? compiler.getTotalCompilationTime()
                : 0;
    }

    /** Whether one is under way: on a core shared with a spinning rank, it can outlast a quiet-looking window. */
    public static boolean isCompiling() {
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path thread : threads) {
                // Linux cuts "C2 CompilerThread0" to 15 characters; R is the state of one that wants a core.
                if (Files.readString(thread.resolve("stat")).contains("CompilerThre) R")) {
                    return true;
                }
            }
            return false;
        } catch (IOException noProcOrThreadEnded) {
            return false; // totalMillis alone decides
        }
    }
}
