package io.jccl.array;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An open file that interrupts do not harm. An interrupt closes a {@link FileChannel}, so this opens it again, repeats
 * the step, and leaves the thread's flag set.
 */
final class SteadyFile implements Closeable {
    /** After this much is written, the disk starts on it while the rest is being written. */
    private static final long EARLY_SYNC_BYTES = 8 << 20;

    private interface Step {
        long run() throws IOException;
    }

    private final Path path;
    private final OpenOption mode;
    private FileChannel channel;
    private long unsyncedBytes;
    private CompletableFuture<?> earlySync = CompletableFuture.completedFuture(null);
    private volatile @Nullable IOException earlyFailure;

    /** The file must exist. */
    SteadyFile(Path path, OpenOption mode) throws IOException {
        this.path = path;
        this.mode = mode;
        this.channel = FileChannel.open(path, mode);
    }

    Path path() {
        return path;
    }

    long sizeBytes() throws IOException {
        return steadily(() -> channel.size());
    }

    /** Fills the memory, which has less than 2 GiB. */
    void read(MemorySegment memory, long offsetBytes) throws IOException {
        for (long done = 0; done < memory.byteSize(); ) {
            ByteBuffer rest = memory.asSlice(done).asByteBuffer();
            long at = offsetBytes + done;
            long bytes = steadily(() -> channel.read(rest.rewind(), at));
            if (bytes < 0) {
                throw new EOFException("it was cut short while it was read, to at most " + at + " bytes");
            }
            done += bytes;
        }
    }

    /** Writes all of the memory, which has less than 2 GiB. */
    void write(MemorySegment memory, long offsetBytes) throws IOException {
        for (long done = 0; done < memory.byteSize(); ) {
            ByteBuffer rest = memory.asSlice(done).asByteBuffer();
            long at = offsetBytes + done;
            done += steadily(() -> channel.write(rest.rewind(), at));
        }
        unsyncedBytes += memory.byteSize();
        if (unsyncedBytes >= EARLY_SYNC_BYTES && earlySync.isDone()) {
            unsyncedBytes = 0;
            earlySync = CompletableFuture.runAsync(
                    this::syncEarly, Thread.ofPlatform().name("jccl-sync").daemon()::start);
        }
    }

    void sync() throws IOException {
        earlySync.join();
        IOException failure = earlyFailure;
        if (failure != null) {
            throw failure;
        }
        steadily(() -> {
            channel.force(true);
            return 0;
        });
    }

    @Override
    public void close() throws IOException {
        channel.close();
        earlySync.join();
    }

    /** It has a channel of its own, which no interrupt of the caller closes. */
    private void syncEarly() {
        try (FileChannel own = FileChannel.open(path, mode)) {
            own.force(false);
        } catch (IOException failure) {
            earlyFailure = failure;
        }
    }

    private long steadily(Step step) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    if (!channel.isOpen()) {
                        channel = FileChannel.open(path, mode);
                    }
                    return step.run();
                } catch (ClosedByInterruptException _) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
