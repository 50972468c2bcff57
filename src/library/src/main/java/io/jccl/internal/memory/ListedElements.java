package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * Copies a list of single elements of an array of 4- or 8-byte numbers. Its loops are those that a program would write,
 * and they need no {@link PackingTile} if the other side is an array of the same type.
 */
final class ListedElements {
    private final Object array;
    private final ArrayKind kind;

    /** The array's index from which {@code indices} count. */
    private final int origin;

    private final int[] indices;

    private ListedElements(Object array, ArrayKind kind, int origin, int[] indices) {
        this.array = array;
        this.kind = kind;
        this.origin = origin;
        this.indices = indices;
    }

    /** Null unless the tree is such a list in {@code base}. */
    static @Nullable ListedElements of(Region base, RunTree tree) {
        ArrayKind kind = ArrayKind.of(base.array());
        boolean suits = kind.elementBytes >= Integer.BYTES
                && tree.offsets != null
                && tree.hasOnePart()
                && tree.part(0).isRun()
                && tree.part(0).bytes == kind.elementBytes
                && (base.start() | tree.grainBits) % kind.elementBytes == 0;
        return suits
                ? new ListedElements(
                        requireNonNull(base.array()), kind, (int) (base.start() >> kind.shift), tree.indices())
                : null;
    }

    /** Whether the range is whole elements. */
    boolean covers(long offsetBytes, long length) {
        return ((offsetBytes | length) & (kind.elementBytes - 1)) == 0;
    }

    /** As {@link Pieces#copy}, for a range that it {@link #covers}. */
    void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        long otherAt = other.address(otherOffsetBytes);
        if (other.liesIn(array.getClass()) && covers(otherAt, 0)) {
            move(indexOf(offsetBytes), requireNonNull(other.array()), indexOf(otherAt), indexOf(length), gathers);
            return;
        }
        if (gathers && array instanceof double[] memory && other.isAddressable()) {
            gatherDoubles(memory, indexOf(offsetBytes), otherAt, indexOf(length));
            return;
        }
        Region tile = PackingTile.of(kind, gathers).region;
        for (long done = 0; done < length; done += PackingTile.BYTES) {
            long step = Math.min(PackingTile.BYTES, length - done);
            if (!gathers) {
                Pieces.copyBetween(tile, 0, other, otherOffsetBytes + done, step, false);
            }
            move(indexOf(offsetBytes + done), requireNonNull(tile.array()), 0, indexOf(step), gathers);
            if (gathers) {
                Pieces.copyBetween(tile, 0, other, otherOffsetBytes + done, step, true);
            }
        }
    }

    /**
     * Adds a double from {@code source} to each element, and returns true. It does nothing unless the array is a
     * {@code double[]} and the source has an address.
     */
    boolean tryAddDoubles(Region source, long sourceOffsetBytes) {
        if (!(array instanceof double[] sums) || !source.isAddressable()) {
            return false;
        }
        long address = source.address(sourceOffsetBytes);
        for (int i = 0; i < indices.length; i++) {
            sums[origin + indices[i]] +=
                    RawMemory.ALL.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, address + (long) i * Double.BYTES);
        }
        return true;
    }

    /** Doubles go to a slot or a packet in one pass, as a sparse solver's do in every iteration. */
    private void gatherDoubles(double[] memory, int first, long address, int count) {
        for (int i = 0; i < count; i++) {
            RawMemory.ALL.set(
                    ValueLayout.JAVA_DOUBLE_UNALIGNED,
                    address + (long) i * Double.BYTES,
                    memory[origin + indices[first + i]]);
        }
    }

    private int indexOf(long bytes) {
        return (int) (bytes >> kind.shift);
    }

    private void move(int first, Object packed, int at, int count, boolean gathers) {
        switch (kind) {
            case DOUBLES -> move((double[]) array, first, (double[]) packed, at, count, gathers);
            case FLOATS -> move((float[]) array, first, (float[]) packed, at, count, gathers);
            case LONGS -> move((long[]) array, first, (long[]) packed, at, count, gathers);
            default -> move((int[]) array, first, (int[]) packed, at, count, gathers);
        }
    }

    private void move(double[] memory, int first, double[] packed, int at, int count, boolean gathers) {
        if (gathers) {
            for (int i = 0; i < count; i++) {
                packed[at + i] = memory[origin + indices[first + i]];
            }
        } else {
            for (int i = 0; i < count; i++) {
                memory[origin + indices[first + i]] = packed[at + i];
            }
        }
    }

    private void move(float[] memory, int first, float[] packed, int at, int count, boolean gathers) {
        if (gathers) {
            for (int i = 0; i < count; i++) {
                packed[at + i] = memory[origin + indices[first + i]];
            }
        } else {
            for (int i = 0; i < count; i++) {
                memory[origin + indices[first + i]] = packed[at + i];
            }
        }
    }

    private void move(long[] memory, int first, long[] packed, int at, int count, boolean gathers) {
        if (gathers) {
            for (int i = 0; i < count; i++) {
                packed[at + i] = memory[origin + indices[first + i]];
            }
        } else {
            for (int i = 0; i < count; i++) {
                memory[origin + indices[first + i]] = packed[at + i];
            }
        }
    }

    private void move(int[] memory, int first, int[] packed, int at, int count, boolean gathers) {
        if (gathers) {
            for (int i = 0; i < count; i++) {
                packed[at + i] = memory[origin + indices[first + i]];
            }
        } else {
            for (int i = 0; i < count; i++) {
                memory[origin + indices[first + i]] = packed[at + i];
            }
        }
    }
}
