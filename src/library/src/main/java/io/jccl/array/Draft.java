package io.jccl.array;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A hidden file that takes another's place once it is whole. Closing it before that removes it. */
final class Draft implements Closeable {
    /** As many as Linux follows. */
    private static final int MAX_LINKS = 40;

    private static final String SUFFIX = ".part";

    /** The freeing of the last file that was replaced. A new draft waits for it, since it may need the room. */
    private static volatile CompletableFuture<?> freeing = CompletableFuture.completedFuture(null);

    private final Path target;
    private final Path path;
    private final @Nullable PosixFileAttributes replaced;

    private Draft(Path target, Path path, @Nullable PosixFileAttributes replaced) {
        this.target = target;
        this.path = path;
        this.replaced = replaced;
    }

    /** Creates an empty draft beside the file, or beside what it links to. */
    static Draft of(Path file) throws IOException {
        freeing.join();
        Path target = followLinks(file.toAbsolutePath());
        PosixFileAttributes replaced = null;
        if (Files.exists(target)) {
            if (!Files.isRegularFile(target)) {
                throw new FileSystemException(target.toString(), null, "it is a directory or a device, not a file");
            } else if (!Files.isWritable(target)) {
                throw new AccessDeniedException(target.toString());
            }
            PosixFileAttributeView view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            replaced = view == null ? null : view.readAttributes();
        }

        // A checksum stands for the name, which may be too long to add to.
        CRC32 name = new CRC32();
        name.update(target.getFileName().toString().getBytes(UTF_8));
        String prefix = ".jccl-" + Long.toHexString(name.getValue()) + "-";
        removeAbandoned(requireNonNull(target.getParent()), prefix);

        // The random part keeps a rank of another job, or of a host with a disk of its own, out of this draft.
        Path path = target.resolveSibling(
                prefix + Long.toHexString(ThreadLocalRandom.current().nextLong()) + SUFFIX);
        if (replaced == null) {
            Files.createFile(path);
        } else {
            Set<PosixFilePermission> owner =
                    EnumSet.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE);
            Files.createFile(path, PosixFilePermissions.asFileAttribute(owner));
        }
        return new Draft(target, path, replaced);
    }

    Path path() {
        return path;
    }

    /** Puts the draft, whose contents are already synced, in the file's place, and syncs the directory. */
    void publish() throws IOException {
        if (replaced != null) {
            try (SteadyFile file = new SteadyFile(path, READ)) {
                inherit(replaced);
                file.sync();
            }
        }
        // A file's blocks are freed when it is last closed. That is slow, so a rename should not be what does it.
        FileChannel old = openOld();
        // Opened first, so that a directory that cannot be opened leaves the old file in place.
        try (SteadyFile directory = new SteadyFile(requireNonNull(target.getParent()), READ)) {
            Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
            directory.sync();
        } finally {
            if (old != null) {
                freeing = CompletableFuture.runAsync(
                        () -> closeOld(old),
                        Thread.ofPlatform().name("jccl-free").daemon()::start);
            }
        }
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
    }

    private @Nullable FileChannel openOld() {
        try {
            return replaced == null ? null : FileChannel.open(target, READ);
        } catch (IOException _) {
            return null; // The rename frees it, then.
        }
    }

    private static void closeOld(FileChannel old) {
        try {
            old.close();
        } catch (IOException _) {
            // Nothing was written through it.
        }
    }

    private void inherit(PosixFileAttributes old) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException _) {
            // Only root may give a file away, and only a group's members may choose that group.
        }
        if (!view.readAttributes().permissions().equals(old.permissions())) {
            view.setPermissions(old.permissions());
        }
    }

    /** Unlike {@link Path#toRealPath}, it also follows a link to a file that does not exist yet. */
    private static Path followLinks(Path file) throws IOException {
        Path target = file;
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MAX_LINKS) {
                throw new FileSystemException(file.toString(), null, "its symbolic links form a loop");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    /** Removes the drafts that killed jobs left of the same file. */
    private static void removeAbandoned(Path directory, String prefix) throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(directory, prefix + "*" + SUFFIX)) {
            for (Path draft : drafts) {
                try {
                    Files.deleteIfExists(draft);
                } catch (FileSystemException _) {
                    // Another user's draft, in a directory like /tmp, need not stop this save.
                }
            }
        } catch (DirectoryIteratorException failure) {
            throw failure.getCause();
        }
    }
}
