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
import java.util.HashMap;
import java.util.Map;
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

    /**
     * The files that this process has open, by name. Java does not tell a file's descriptor, so it is found by the file's name. That
     * is sound only if there is one, so ranks in one process share it.
     */
    private static final Map<String, HeapFile> OPEN = new HashMap<>();

    /** This process's descriptor for the file, by which peers can open it. */
    final SharedHeap.Handle handle;

    /** Not a {@code FileChannel}, because an interrupt would close that. */
    private final RandomAccessFile file;

    /** How many have yet to close this file. Guarded by the class. */
    private int users = 1;

    private HeapFile(RandomAccessFile file, SharedHeap.Handle handle) {
        this.file = file;
        this.handle = handle;
    }

    /** Null if {@code /dev/shm} is missing or cannot be used. */
    static synchronized @Nullable HeapFile create() {
        try {
            String name = "jccl-" + pid() + "-" + Long.toHexString(System.nanoTime()) + "-"
                    + Integer.toHexString(new Object().hashCode());
            RandomAccessFile file;
            // With DELETE_ON_CLOSE the JDK unlinks the file in the system call after the one that makes it.
            try (FileChannel _ = FileChannel.open(
                    FOLDER.toPath().resolve(name),
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
                file = reopen(descriptorOf(name));
            }
            return adopt(file, name);
        } catch (IOException unusable) {
            return null;
        }
    }

    /** Opens a peer's heap file, or returns null if it cannot be reached. */
    static synchronized @Nullable HeapFile open(SharedHeap.Handle peer) {
        Path link = Path.of("/proc/" + peer.pid() + "/fd/" + peer.descriptor());
        try {
            // In another container the same pid may be an unrelated process, so the file's name is checked.
            return leadsTo(link, peer.name()) ? adopt(new RandomAccessFile(link.toFile(), "rw"), peer.name()) : null;
        } catch (IOException unreachable) {
            return null;
        }
    }

    /** Takes over {@code file}. The process must have no other descriptor for it, but that of a {@code HeapFile}. */
    static synchronized HeapFile adopt(RandomAccessFile file, String name) throws IOException {
        HeapFile known = OPEN.get(name);
        if (known != null) {
            file.close();
            known.users++;
            return known;
        }
        try {
            HeapFile opened = new HeapFile(file, new SharedHeap.Handle(pid(), descriptorOf(name), name));
            OPEN.put(name, opened);
            return opened;
        } catch (IOException noProc) {
            file.close();
            throw noProc;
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
                                bytes + " bytes of shared memory cannot be mapped (" + failure.getMessage()
                                        + "); raise the limit on address space (ulimit -v) or on open files (ulimit -n)",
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

    /** Each who got this file closes it once. */
    void close() {
        synchronized (HeapFile.class) {
            if (--users == 0) {
                OPEN.remove(handle.name());
                try {
                    file.close();
                } catch (IOException nothingToLose) {
                    // Nothing was written.
                }
            }
        }
    }

    /** This process's number as {@code /proc} knows it. */
    private static long pid() throws IOException {
        return Long.parseLong(Files.readSymbolicLink(Path.of("/proc/self")).toString());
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
