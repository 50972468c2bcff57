package io.jccl.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.internal.log.Log;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The job's one file in Chrome's trace format. Closing waits for no peer, so each rank adds its own part under a file
 * lock, and leaves the file valid. The first rank to write replaces any trace from an earlier job.
 */
public final class TraceFile {
    private static final String TAIL = "\n]}\n";
    /**
     * Each write is short and leaves the JSON complete, so that the file still opens if the rank is killed between
     * writes.
     */
    private static final int BYTES_IN_A_WRITE = 16 << 10;

    private static final int ROWS_FOR_EACH_COMMUNICATOR = 32;

    private final Path path;
    private final long jobStartMicros;

    /**
     * The value of {@link System#nanoTime} when the job began. Hosts agree on that moment only as well as their wall
     * clocks do.
     */
    private final long originNanos;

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
    void append(int rank, String host, List<Tracer.Event> events, long dropped) {
        boolean interrupted = Thread.interrupted();
        synchronized (TraceFile.class) {
            try (FileChannel file = FileChannel.open(
                            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
                    FileLock _ = file.lock()) {
                byte[] head = TraceJson.head(jobStartMicros);
                boolean continues =
                        Arrays.equals(head, Channels.newInputStream(file).readNBytes(head.length));
                if (!continues) {
                    file.truncate(0);
                }
                file.position(continues ? file.size() - TAIL.length() : 0);
                String title = "rank " + rank + " on " + host
                        + (dropped == 0 ? "" : " (" + dropped + " later events dropped)");
                ByteArrayOutputStream out = new ByteArrayOutputStream();
                out.write(continues ? new byte[] {','} : head);
                out.write('\n');
                TraceJson json = new TraceJson(out, rank);
                json.label("process_name", 0, title);
                write(file, out, json, events);
            } catch (IOException failure) {
                Log.warn("rank " + rank + " could not write the trace " + path + ": " + failure);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void write(FileChannel file, ByteArrayOutputStream out, TraceJson json, List<Tracer.Event> events)
            throws IOException {
        Set<Integer> labelled = new HashSet<>();
        for (Tracer.Event event : events) {
            int thread = event.communicator() * ROWS_FOR_EACH_COMMUNICATOR + event.row() - Tracer.PENDING_ROW;
            if (labelled.add(thread)) {
                String row = switch (event.row()) {
                    case Tracer.PENDING_ROW -> "long waits";
                    case Tracer.CALLS_ROW -> "collectives";
                    case Tracer.MESSAGES_ROW -> "messages";
                    default -> "channel " + event.row();
                };
                json.label("thread_name", thread, row + " of communicator " + event.communicator());
            }
            json.event(event, thread, originNanos);
            if (out.size() > BYTES_IN_A_WRITE) {
                flush(file, out);
            }
        }
        flush(file, out);
    }

    private static void flush(FileChannel file, ByteArrayOutputStream out) throws IOException {
        out.write(TAIL.getBytes(UTF_8));
        ByteBuffer bytes = ByteBuffer.wrap(out.toByteArray());
        while (bytes.hasRemaining()) {
            file.write(bytes);
        }
        file.position(file.position() - TAIL.length());
        out.reset();
    }
}
