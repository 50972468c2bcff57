package io.jccl.internal.plan.parse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Refuses a file that is too large, or whose tree of {@link Node}s would be, before it fills the heap. */
final class FileBudget {
    // Estimates of the heap that each part of a tree takes.
    private static final int VALUE_BYTES = 48;
    private static final int STRING_BYTES = 48;
    private static final int MAP_BYTES = 128;
    private static final int ENTRY_BYTES = 48;

    private int values;
    private long heapBytes;

    static byte[] read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw Refusal.invalid("it is a folder; name a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(Limits.FILE_BYTES + 1);
            if (bytes.length > Limits.FILE_BYTES) {
                throw Refusal.invalid("the file is over the limit of " + (Limits.FILE_BYTES >> 20) + " MiB");
            }
            return bytes;
        }
    }

    static Refusal unreadable(IOException cause) {
        return Refusal.invalid(
                cause instanceof NoSuchFileException
                        ? "there is no such file"
                        : "it cannot be read: " + Refusal.printable(cause.toString()));
    }

    void addValue(int depth, int line) {
        if (depth > Limits.NESTING || ++values > Limits.VALUES) {
            throw Refusal.invalid("line " + line + ": over the limit of "
                    + (depth > Limits.NESTING ? Limits.NESTING + " levels of nesting" : Limits.VALUES + " values"));
        }
        take(VALUE_BYTES, line);
    }

    void addText(int chars, int line) {
        take(STRING_BYTES + 2L * chars, line);
    }

    void addKey(String key, boolean isFirst, int line) {
        take((isFirst ? MAP_BYTES : 0) + ENTRY_BYTES + 2L * key.length(), line);
    }

    private void take(long bytes, int line) {
        heapBytes += bytes;
        if (heapBytes > Runtime.getRuntime().maxMemory() / 4) {
            throw Refusal.invalid("line " + line + ": reading it would take over a quarter of the heap, which has "
                    + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB; if the file is meant to be so large, raise -Xmx");
        }
    }
}
