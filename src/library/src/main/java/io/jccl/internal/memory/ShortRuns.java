package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.jit.OutOfLine;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Copies the short runs of a tree in one stretch of memory. A bulk copy takes longer to get going than such a run takes, so
 * they are packed into a {@link PackingTile} by plain loops, each of which takes one word from many repeats of a part.
 */
final class ShortRuns {
    private static final int MAX_MEAN_RUN_BYTES = 32;
    private static final int MAX_PART_BYTES = 512;

    /** A copy between arrays starts sooner than one between segments, so there a tile pays for longer runs too. */
    private static final int MAX_MEAN_ARRAY_RUN_BYTES = 128;

    /** From so many repeats on, a loop for each word of a part is quicker than a copy for each run. */
    private static final int MIN_REPEATS = 4;

    private final RunTree tree;

    /** An array of whose elements the runs are made, or else a {@link ByteBuffer}, or failing that a {@link Region}. */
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
            // By address, any thread can reach a confined arena while its owner waits.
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

    /** {@code node} is not a run, and lies at {@code at} in the memory. */
    @OutOfLine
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

    /** A part that is itself a repeat has a loop of its own, which is better if it is the longer one. */
    private static long minBytesByWords(RunTree node) {
        RunTree part = node.part(0);
        return node.hasOnePart() && part.bytes <= MAX_PART_BYTES && part.bytes <= MAX_MEAN_RUN_BYTES * part.runs
                ? part.bytes * Math.max(MIN_REPEATS, part.hasOnePart() ? part.count : 0)
                : Long.MAX_VALUE;
    }

    /** Whether it is rows of short runs in an array. A row is soon copied, so each call on the way to their loop shows. */
    private boolean isFace(RunTree node) {
        return node.depth == 2
                && kind != ArrayKind.BYTES
                && node.isEven()
                && node.part(0).isEven()
                && node.part(0).bytesOf(0) <= MAX_MEAN_RUN_BYTES;
    }

    /** Copies {@code inner} of so many repeats of a node's part. It lies at {@code at}, plus the offset of each repeat. */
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
