package io.jccl.internal.trace;

import io.jccl.internal.log.Log;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * The job's one file in Chrome's trace format. Closing waits for no peer, so each rank adds its own part under a file
 * lock, and leaves the file valid. The first rank to write replaces any trace from an earlier job.
 */
public final class TraceFile {
    private final Path path;
    private final long jobStartMicros;

    /**
     * The value of {@link System#nanoTime} when the job began. Hosts agree on that moment only as well as their wall
     * clocks do.
     */
    private final long originNanos;

    private @Nullable TracePart part;

    /** {@code jobStartMicros} is on the wall clock, the same for all ranks, and names the job. */
    public TraceFile(Path path, long jobStartMicros) {
        this.path = path;
        this.jobStartMicros = jobStartMicros;
        this.originNanos = System.nanoTime() - 1000 * (nowMicros() - jobStartMicros);
    }

    public static long nowMicros() {
        return java.time.temporal.ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    /** Refuses an unwritable path at init. Otherwise the user would find out only when the job is over. */
    public static void checkWritable(Path path) {
        Path folder = path.toAbsolutePath().getParent();
        if (Files.exists(path)
                ? !Files.isRegularFile(path) || !Files.isWritable(path)
                : folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new IllegalArgumentException("the trace cannot be written to " + path
                    + "; name a file in a folder that exists and may be written");
        }
    }

    // A JVM cannot hold a file's lock twice, so ranks that are threads of one JVM also synchronise here.
    void add(int rank, String host, Collection<Tracer.Event> events, long recorded) {
        boolean interrupted = Thread.interrupted();
        synchronized (TraceFile.class) {
            try (FileChannel file = FileChannel.open(
                            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
                    FileLock _ = file.lock()) {
                if (part == null) {
                    part = new TracePart(new TraceJson(rank, originNanos), "rank " + rank + " on " + host);
                }
                part.add(file, TraceJson.head(jobStartMicros), events, recorded);
            } catch (IOException failure) {
                // What the part knows of the file may no longer be true.
                part = null;
                Log.warn("rank " + rank + " could not write the trace " + path + ": " + failure);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
