package io.jccl.mpicore;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sizes of a datatype's elements in the order in which they travel. A message is this pattern again and again. */
public final class TypeSignature {
    /** A whole number of repeats of a pattern. */
    private record Block(TypeSignature pattern, long bytes) {
        long elements() {
            return bytes / pattern.bytes * pattern.elements;
        }
    }

    private final long bytes;
    private final long elements;

    /** None for a single element. */
    private final List<Block> blocks;

    private TypeSignature(long bytes, long elements, List<Block> blocks) {
        this.bytes = bytes;
        this.elements = elements;
        this.blocks = blocks;
    }

    static TypeSignature element(long bytes) {
        return new TypeSignature(bytes, 1, List.of());
    }

    /**
     * The number of elements in a given number of bytes from a message's start, or -1 if they end inside an element.
     */
    public long elementsIn(long byteCount) {
        long count = 0;
        long left = bytes == 0 ? 0 : byteCount;
        for (TypeSignature pattern = this; left > 0; ) {
            count += left / pattern.bytes * pattern.elements;
            left %= pattern.bytes;
            if (pattern.blocks.isEmpty()) {
                return left == 0 ? count : -1;
            }
            int index = 0;
            for (; left >= pattern.blocks.get(index).bytes; index++) {
                left -= pattern.blocks.get(index).bytes;
                count += pattern.blocks.get(index).elements();
            }
            pattern = pattern.blocks.get(index).pattern;
        }
        return count;
    }

    /** The number of bytes that a given number of elements takes; the inverse of {@link #elementsIn}. */
    public long bytesOf(long elementCount) {
        long count = 0;
        long left = bytes == 0 ? 0 : elementCount;
        for (TypeSignature pattern = this; left != 0; ) {
            count += left / pattern.elements * pattern.bytes;
            left %= pattern.elements;
            if (left <= 0) {
                return count;
            }
            int index = 0;
            for (; left >= pattern.blocks.get(index).elements(); index++) {
                left -= pattern.blocks.get(index).elements();
                count += pattern.blocks.get(index).bytes;
            }
            pattern = pattern.blocks.get(index).pattern;
        }
        return count;
    }

    static final class Builder {
        private final List<Block> blocks = new ArrayList<>();
        private @Nullable TypeSignature open;
        private long openBytes;

        @SuppressWarnings("ReferenceEquality")
        void add(TypeSignature pattern, long bytes) {
            if (bytes > 0 && pattern != open) {
                close();
                open = pattern;
            }
            openBytes += bytes;
        }

        TypeSignature build() {
            close();
            long bytes = 0;
            long elements = 0;
            for (Block block : blocks) {
                bytes += block.bytes;
                elements += block.elements();
            }
            return blocks.size() == 1 ? blocks.getFirst().pattern : new TypeSignature(bytes, elements, blocks);
        }

        private void close() {
            if (open != null) {
                blocks.add(new Block(open, openBytes));
            }
            openBytes = 0;
        }
    }
}
