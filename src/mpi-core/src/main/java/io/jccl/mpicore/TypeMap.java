package io.jccl.mpicore;

import io.jccl.api.ByteLayout;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What MPI knows of a datatype: where its elements lie, what they are, and its bounds. All is in bytes. */
public final class TypeMap {
    public static final TypeMap EMPTY = new Builder(0).build();

    /** MPI-1's {@code LB} and {@code UB}, which have no data and set a bound where they lie. */
    public static final TypeMap LOWER_MARKER = marker(true);

    public static final TypeMap UPPER_MARKER = marker(false);

    private record Multiple(int count, TypeMap map) {}

    /** The type that jccl sees: the primitive that all elements share, or bytes if they differ. */
    final DataType type;

    final ByteLayout layout;
    public final TypeSignature signature;
    public final long bytes;

    /** MPI's bounds, which set the distance from one to the next, and those of its data. */
    public final long lower;

    public final long upper;
    public final long trueLower;
    public final long trueUpper;

    /** The size of its widest primitive. */
    final int alignment;

    /** Whether its elements lie in order, with no gap. */
    private final boolean dense;

    /** Whether a bound was given, by resizing or by a marker. Such a bound decides that of any map made from this one. */
    private final boolean hasGivenLower;

    private final boolean hasGivenUpper;

    /**
     * Caches the last result of {@link #times}, so that its layout is checked for overlap only once. Two threads may
     * each compute it, which is harmless.
     */
    private @Nullable Multiple lastMultiple;

    private TypeMap(Builder parts, ByteLayout layout, TypeSignature signature) {
        this.layout = layout;
        this.signature = signature;
        type = parts.type;
        bytes = parts.bytes;
        alignment = parts.alignment;
        dense = parts.dense;
        hasGivenLower = parts.hasGivenLower;
        hasGivenUpper = parts.hasGivenUpper;
        trueLower = parts.trueLower;
        trueUpper = parts.trueUpper;
        lower = parts.lower;
        upper = hasGivenUpper ? parts.upper : lower + Math.ceilDiv(parts.upper - lower, alignment) * alignment;
    }

    /** A complex number is one element of two primitives. */
    static TypeMap primitive(DataType type, int count) {
        Builder one = new Builder(0);
        one.type = type;
        one.alignment = type.byteSize();
        one.bytes = (long) count * type.byteSize();
        one.upper = one.bytes;
        one.trueUpper = one.bytes;
        return new TypeMap(one, ByteLayout.run(one.bytes), TypeSignature.element(one.bytes));
    }

    private static TypeMap marker(boolean isLower) {
        Builder none = new Builder(0);
        none.hasGivenLower = isLower;
        none.hasGivenUpper = !isLower;
        return none.build();
    }

    /** Blocks of any types at any displacements, which count in {@code unitBytes}. */
    public static TypeMap blocks(int[] lengths, int[] displacements, long unitBytes, IntFunction<TypeMap> typeOfBlock) {
        Fault.atLeast(displacements, Fault.atLeast(lengths, 0, "blockLengths").length, "displacements");
        Builder blocks = new Builder(lengths.length);
        for (int i = 0; i < lengths.length; i++) {
            blocks.add(Math.multiplyExact(displacements[i], unitBytes), typeOfBlock.apply(i), lengths[i]);
        }
        return blocks.build();
    }

    /** Equal blocks of this type, whose stride counts in {@code unitBytes}. */
    public TypeMap vector(int count, int blockLength, int stride, long unitBytes) {
        return times(blockLength).repeated(Fault.count(count), Math.multiplyExact(stride, unitBytes));
    }

    /** The whole number of this type in a message, or -1. */
    public long countIn(long messageBytes) {
        return bytes == 0 ? 0 : messageBytes % bytes == 0 ? messageBytes / bytes : -1;
    }

    TypeMap repeated(long count, long strideBytes) {
        if (count <= 1) {
            return count == 0 ? EMPTY : this;
        }
        Builder all = new Builder(0);
        all.measure(0, this, count, strideBytes);
        return new TypeMap(all, layout.repeated(count, strideBytes), signature);
    }

    public TypeMap times(int count) {
        Multiple last = lastMultiple;
        if (last == null || last.count != count) {
            last = new Multiple(count, repeated(Fault.count(count), extent()));
            lastMultiple = last;
        }
        return last.map;
    }

    public TypeMap resized(long lowerBound, long extent) {
        Builder same = new Builder(0);
        same.measure(0, this, 1, 0);
        same.hasBounds = true;
        same.hasGivenLower = true;
        same.hasGivenUpper = true;
        same.lower = lowerBound;
        same.upper = lowerBound + extent;
        return new TypeMap(same, layout, signature);
    }

    public long extent() {
        return upper - lower;
    }

    /** Whether any count of this type is one contiguous run of bytes from the start of the buffer. */
    public boolean isPlain() {
        return dense && trueLower == 0 && extent() == bytes;
    }

    /** The span of {@code count} of this type, starting {@code offsetBytes} into a buffer. */
    public Span spanOf(@Nullable Object buffer, long offsetBytes, int count) {
        if (Fault.count(count) == 0 || bytes == 0) {
            return Span.of(new byte[0]).as(type);
        }

        TypeMap all = isPlain() ? null : times(count);
        long first = offsetBytes + (all == null ? 0 : all.trueLower);
        long end = offsetBytes + (all == null ? count * bytes : all.trueUpper);

        BufferBytes memory = BufferBytes.of(buffer, first < 0);
        if (memory.origin() + first < 0
                || memory.origin() + end > memory.bytes().count()) {
            long before = buffer instanceof Offset ? memory.origin() : 0;
            throw new Fault(
                    ErrorClass.BUFFER,
                    "the call reaches bytes " + (before + first) + " to " + (before + end) + " of a buffer that has "
                            + (before + memory.bytes().count() - memory.origin())
                            + "; pass a longer buffer, or a lower count");
        }
        return (all == null
                        ? memory.bytes().slice(memory.origin() + first, end - first)
                        : memory.bytes().select(memory.origin() + offsetBytes, all.layout))
                .as(type);
    }

    /** Makes the map of blocks at any offsets. It keeps no object for a block, as an indexed type may have millions. */
    public static final class Builder {
        private static final int KEPT_LENGTHS = 16;

        private final long[] offsets;
        private final ByteLayout[] layouts;
        private final TypeSignature.Builder signature = new TypeSignature.Builder();
        private int blocks;

        /** The layouts of short blocks of the last map, by their lengths. */
        private final @Nullable ByteLayout[] byLength = new ByteLayout[KEPT_LENGTHS];

        private @Nullable TypeMap last;
        private DataType type = DataType.UINT8;
        private long bytes;
        private long lower;
        private long upper;
        private long trueLower;
        private long trueUpper;
        private int alignment = 1;
        private boolean dense = true;
        private boolean hasBounds;
        private boolean hasGivenLower;
        private boolean hasGivenUpper;

        /** The caller must then add exactly this number of blocks. */
        public Builder(int blocks) {
            offsets = new long[blocks];
            layouts = new ByteLayout[blocks];
        }

        @SuppressWarnings("ReferenceEquality")
        public Builder add(long offsetBytes, TypeMap map, int length) {
            measure(offsetBytes, map, Fault.count(length), map.extent());
            signature.add(map.signature, length * map.bytes);
            if (map != last) {
                Arrays.fill(byLength, null);
                last = map;
            }
            ByteLayout block = length < KEPT_LENGTHS ? byLength[length] : null;
            if (block == null) {
                block = map.layout.repeated(length, map.extent());
            }
            if (length < KEPT_LENGTHS) {
                byLength[length] = block;
            }
            offsets[blocks] = offsetBytes;
            layouts[blocks++] = block;
            return this;
        }

        public TypeMap build() {
            return new TypeMap(this, ByteLayout.of(offsets, layouts), signature.build());
        }

        /** Extends the size and bounds by a block of elements of another map. */
        private void measure(long offsetBytes, TypeMap map, long count, long strideBytes) {
            if (count == 0) {
                return;
            }
            long distance = Math.multiplyExact(count - 1, strideBytes);
            long lowest = Math.addExact(offsetBytes, Math.min(0, distance));
            long highest = Math.addExact(offsetBytes, Math.max(0, distance));
            if (map.bytes > 0 || map.hasGivenLower || map.hasGivenUpper) {
                if (!hasBounds || (map.hasGivenLower && !hasGivenLower)) {
                    lower = lowest + map.lower;
                } else if (map.hasGivenLower == hasGivenLower) {
                    lower = Math.min(lower, lowest + map.lower);
                }
                if (!hasBounds || (map.hasGivenUpper && !hasGivenUpper)) {
                    upper = highest + map.upper;
                } else if (map.hasGivenUpper == hasGivenUpper) {
                    upper = Math.max(upper, highest + map.upper);
                }
                hasBounds = true;
                hasGivenLower |= map.hasGivenLower;
                hasGivenUpper |= map.hasGivenUpper;
            }
            if (map.bytes > 0) {
                boolean isFirst = bytes == 0;
                dense &= map.dense
                        && (count == 1 || strideBytes == map.bytes)
                        && (isFirst || lowest + map.trueLower == trueUpper);
                trueLower = isFirst ? lowest + map.trueLower : Math.min(trueLower, lowest + map.trueLower);
                trueUpper = isFirst ? highest + map.trueUpper : Math.max(trueUpper, highest + map.trueUpper);
                type = isFirst || type == map.type ? map.type : DataType.UINT8;
                alignment = Math.max(alignment, map.alignment);
                bytes = Math.addExact(bytes, Math.multiplyExact(count, map.bytes));
            }
        }
    }
}
