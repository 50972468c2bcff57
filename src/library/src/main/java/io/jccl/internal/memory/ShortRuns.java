package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Copies the short runs of a tree in one stretch of memory. A bulk copy's fixed overhead would dominate, so plain loops
 * pack the runs into a {@link PackingTile} instead. Each loop copies one word from many repeats of a part.
 */
final class ShortRuns {
    private static final int MAX_MEAN_RUN_BYTES = 32;
    private static final int MAX_PART_BYTES = 512;

    /**
     * Copies between arrays have less overhead than those between segments, so for arrays a tile pays off for longer
     * runs too.
     */
    private static final int MAX_MEAN_ARRAY_RUN_BYTES = 128;

    /** From so many repeats on, a loop for each word of a part is quicker than a copy for each run. */
    private static final int MIN_REPEATS = 4;

    private final RunTree tree;

    /**
     * The array, if the runs are whole elements of it. Otherwise a {@link ByteBuffer} over the memory, or failing that
     * its {@link Region}.
     */
    private final Object memory;

    /** Where the tree's lowest byte lies in the memory. */
    private final long start;

    private final ArrayKind kind;

    ShortRuns(Region base, RunTree tree) {
        this.tree = tree;
        Object array = base.array();
        ArrayKind ofArray = ArrayKind.of(array);
        boolean aligned = ((base.start() | tree.grainBits) & (ofArray.elementBytes - 1)) == 0;
        kind = aligned ? ofArray : ArrayKind.BYTES;
        start = kind != ArrayKind.BYTES || array instanceof byte[] ? base.start() : 0;
        if (kind != ArrayKind.BYTES) {
            memory = requireNonNull(array);
        } else if (array instanceof byte[] bytes) {
            memory = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        } else if (array == null && base.bytes() <= Integer.MAX_VALUE - Long.BYTES) {
            // Use the address if possible, so that other threads can copy a
            // confined arena's memory while its owner waits.
            memory = (base.isAddressable() ? RawMemory.ALL.asSlice(base.start(), base.bytes()) : base.segment())
                    .asByteBuffer()
                    .order(ByteOrder.nativeOrder());
        } else {
            memory = base;
        }
    }

    static boolean suit(Region base, RunTree tree) {
        boolean inWideArray = ArrayKind.of(base.array()) != ArrayKind.BYTES;
        return base.isContiguous()
                && tree.bytes / tree.runs <= (inWideArray ? MAX_MEAN_ARRAY_RUN_BYTES : MAX_MEAN_RUN_BYTES);
    }

    /** What the offset and the length of a copy must be multiples of. */
    int unitBytes() {
        return kind.elementBytes;
    }

    /** As {@link Pieces#copy}. */
    void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        PackingTile tile = PackingTile.of(kind, gathers);
        for (long done = 0; done < length; done += PackingTile.BYTES) {
            int step = (int) Math.min(PackingTile.BYTES, length - done);
            if (!gathers) {
                Pieces.copyBetween(tile.region, 0, other, otherOffsetBytes + done, step, false);
            }
            try {
                copy(tree, start, offsetBytes + done, tile, 0, step);
            } catch (IllegalStateException closed) {
                throw new MemoryGoneException(closed);
            }
            if (gathers) {
                Pieces.copyBetween(tile.region, 0, other, otherOffsetBytes + done, step, true);
            }
        }
    }

    /**
     * Copies part of a node to or from the tile. {@code node} is not itself a run, and starts at offset {@code at} in
     * the memory.
     */
    private void copy(RunTree node, long at, long position, PackingTile tile, int tileAt, int length) {
        long index = node.indexAt(position);
        long into = position - node.bytesBefore(index);
        long minBytesByWords = minBytesByWords(node);
        boolean isFace = isFace(node);
        for (int done = 0; done < length; into = 0) {
            if (into == 0 && length - done >= minBytesByWords) {
                RunTree part = node.part(0);
                int repeats = tile.batchOf(node, (length - done) / (int) part.bytes);
                copyWords(node, index, repeats, part, at, tile, tileAt + done);
                index += repeats;
                done += repeats * (int) part.bytes;
                continue;
            }
            if (into == 0 && isFace && length - done >= node.bytesOf(0)) {
                int rows = (length - done) / (int) node.bytesOf(0);
                tile.copyRows(memory, at + node.offsetOf(index), node.stride, rows, node.part(0), tileAt + done);
                index += rows;
                done += rows * (int) node.bytesOf(0);
                continue;
            }
            int step = (int) Math.min(node.bytesOf(index) - into, length - done);
            if (node.isRunAt(index)) {
                tile.copyRun(memory, at + node.offsetOf(index) + into, tileAt + done, step);
            } else {
                copy(node.part(index), at + node.offsetOf(index), into, tile, tileAt + done, step);
            }
            index++;
            done += step;
        }
    }

    /**
     * The fewest bytes for which it pays to loop over this node's repeats, word by word. If the part is itself a
     * repeat, and has more repeats than that, looping over those is better.
     */
    private static long minBytesByWords(RunTree node) {
        RunTree part = node.part(0);
        return node.hasOnePart() && part.bytes <= MAX_PART_BYTES && part.bytes <= MAX_MEAN_RUN_BYTES * part.runs
                ? part.bytes * Math.max(MIN_REPEATS, part.hasOnePart() ? part.count : 0)
                : Long.MAX_VALUE;
    }

    /**
     * Whether the node is rows of short runs in an array, like the face of a box. A row is so quick to copy that the
     * calls for each would dominate, so such nodes have their own loop.
     */
    private boolean isFace(RunTree node) {
        return node.depth == 2
                && kind != ArrayKind.BYTES
                && node.isEven()
                && node.part(0).isEven()
                && node.part(0).bytesOf(0) <= MAX_MEAN_RUN_BYTES;
    }

    /**
     * Copies the subtree {@code inner} from each of {@code repeats} repeats of a node's part. It lies at {@code at}
     * plus the repeat's offset.
     */
    private void copyWords(
            RunTree node, long first, int repeats, RunTree inner, long at, PackingTile tile, int tileAt) {
        if (!inner.isRun()) {
            for (int i = 0; i < inner.count; i++) {
                copyWords(
                        node,
                        first,
                        repeats,
                        inner.part(i),
                        at + inner.offsetOf(i),
                        tile,
                        tileAt + (int) inner.bytesBefore(i));
            }
            return;
        }
        for (int done = 0; done < inner.bytes; ) {
            int wordBytes = kind == ArrayKind.BYTES
                    ? Math.min(Long.BYTES, Integer.highestOneBit((int) inner.bytes - done))
                    : kind.elementBytes;
            tile.copyWords(memory, at + done, node, first, repeats, tileAt + done, wordBytes);
            done += wordBytes;
        }
    }
}
