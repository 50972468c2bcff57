package io.jccl.internal.connection.shm;

import io.jccl.api.JcclException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The open file of a shared heap. Only its owner may read it, and it is unlinked at once so that a killed job leaves
 * nothing behind. Peers open it through {@code /proc}, or else by a {@link FileOffer}. Nothing here calls C, since linking the
 * first native call takes longer than starting MPI.
 */
final class HeapFile {
    static final File FOLDER = new File("/dev/shm");

    private static final File DESCRIPTORS = new File("/proc/self/fd");
    private static final byte[] ZEROS = new byte[64 << 10];

    /** This process's descriptor for the file, by which peers can open it. */
    final SharedHeap.Handle handle;

    /** Not a {@code FileChannel}, because an interrupt would close that. */
    private final RandomAccessFile file;

    /** Takes over {@code file}. No other descriptor for it may be closed before this one, as the handle could name that. */
    HeapFile(RandomAccessFile file, String name) throws IOException {
        this.file = file;
        try {
            long pid =
                    Long.parseLong(Files.readSymbolicLink(Path.of("/proc/self")).toString());
            this.handle = new SharedHeap.Handle(pid, descriptorOf(name), name);
        } catch (IOException noProc) {
            file.close();
            throw noProc;
        }
    }

    /** Null if {@code /dev/shm} is missing or cannot be used. */
    static @Nullable HeapFile create() {
        String name =
                "jccl-" + Long.toHexString(System.nanoTime()) + "-" + Integer.toHexString(new Object().hashCode());
        try {
            RandomAccessFile file;
            // With DELETE_ON_CLOSE the JDK unlinks the file in the system call after the one that makes it.
            try (FileChannel _ = FileChannel.open(
                    FOLDER.toPath().resolve(name),
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
                file = reopen(descriptorOf(name));
            }
            return new HeapFile(file, name);
        } catch (IOException unusable) {
            return null;
        }
    }

    /** Opens a peer's heap file, or returns null if it cannot be reached. */
    static @Nullable HeapFile open(SharedHeap.Handle peer) {
        Path link = Path.of("/proc/" + peer.pid() + "/fd/" + peer.descriptor());
        try {
            // In another container the same pid may be an unrelated process, so the file's name is checked.
            return leadsTo(link, peer.name())
                    ? new HeapFile(new RandomAccessFile(link.toFile(), "rw"), peer.name())
                    : null;
        } catch (IOException unreachable) {
            return null;
        }
    }

    /** Opens the file behind one of this process's descriptors. The system checks the file's owner again. */
    static RandomAccessFile reopen(int descriptor) throws IOException {
        return new RandomAccessFile(new File(DESCRIPTORS, Integer.toString(descriptor)), "rw");
    }

    /** Maps a part of the file for as long as the arena lives. */
    MemorySegment map(long offset, long bytes, Arena arena) {
        Path path = DESCRIPTORS.toPath().resolve(Integer.toString(handle.descriptor()));
        // An interrupt closes a channel. So the flag is cleared meanwhile,
        // and an interrupt that comes anyway means another try.
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                    return channel.map(FileChannel.MapMode.READ_WRITE, offset, bytes, arena);
                } catch (IOException failure) {
                    if (!Thread.currentThread().isInterrupted()) {
                        throw new JcclException(
                                (bytes >> 20)
                                        + " MiB of shared memory cannot be mapped; raise the limit on address space (ulimit -v)",
                                failure);
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Makes the system allocate pages by writing zeros to them. Returns false if there is no room; some may then have
     * been allocated.
     */
    synchronized boolean reserve(long offset, long bytes) {
        try {
            file.seek(offset);
            for (long done = 0; done < bytes; done += ZEROS.length) {
                file.write(ZEROS, 0, (int) Math.min(ZEROS.length, bytes - done));
            }
            return true;
        } catch (IOException full) {
            return false;
        }
    }

    void close() {
        try {
            file.close();
        } catch (IOException nothingToLose) {
            // Nothing was written.
        }
    }

    private static int descriptorOf(String name) throws IOException {
        String[] descriptors = DESCRIPTORS.list();
        // The file was just opened, so it is most likely the last descriptor.
        for (int i = descriptors == null ? -1 : descriptors.length - 1; descriptors != null && i >= 0; i--) {
            if (leadsTo(DESCRIPTORS.toPath().resolve(descriptors[i]), name)) {
                return Integer.parseInt(descriptors[i]);
            }
        }
        throw new IOException(DESCRIPTORS + " does not list " + name);
    }

    private static boolean leadsTo(Path link, String name) {
        try {
            return Files.readSymbolicLink(link).toString().contains(name);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
