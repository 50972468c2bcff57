package mpi;

import io.jccl.api.ByteLayout;
import io.jccl.api.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What MPI knows of a datatype: where its elements lie, what they are, and its bounds. All is in bytes. */
final class TypeMap {
    static final TypeMap BYTE = primitive(DataType.UINT8, 1);
    static final TypeMap CHAR = primitive(DataType.UINT16, 1);
    static final TypeMap SHORT = primitive(DataType.INT16, 1);
    static final TypeMap INT = primitive(DataType.INT32, 1);
    static final TypeMap LONG = primitive(DataType.INT64, 1);
    static final TypeMap FLOAT = primitive(DataType.FLOAT32, 1);
    static final TypeMap DOUBLE = primitive(DataType.FLOAT64, 1);
    static final TypeMap FLOAT_COMPLEX = primitive(DataType.FLOAT32, 2);
    static final TypeMap DOUBLE_COMPLEX = primitive(DataType.FLOAT64, 2);
    static final TypeMap EMPTY = new Builder(0).build();

    private record Multiple(int count, TypeMap map) {}

    /** The type that jccl sees: the primitive that all elements share, or bytes if they differ. */
    final DataType type;

    final ByteLayout layout;
    final TypeSignature signature;
    final long bytes;

    /** MPI's bounds, which set the distance from one to the next, and those of its data. */
    final long lower;

    final long upper;
    final long trueLower;
    final long trueUpper;

    /** The size of its widest primitive. */
    final int alignment;

    /** Whether its elements lie in order, with no gap. */
    private final boolean dense;

    /** Whether the bounds were given by resizing. Such bounds decide those of any map made from it. */
    private final boolean resized;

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
        resized = parts.resized;
        trueLower = parts.trueLower;
        trueUpper = parts.trueUpper;
        lower = parts.lower;
        upper = resized ? parts.upper : lower + Math.ceilDiv(parts.upper - lower, alignment) * alignment;
    }

    /** A complex number is one element of two primitives. */
    private static TypeMap primitive(DataType type, int count) {
        Builder one = new Builder(0);
        one.type = type;
        one.alignment = type.byteSize();
        one.bytes = (long) count * type.byteSize();
        one.upper = one.bytes;
        one.trueUpper = one.bytes;
        return new TypeMap(one, ByteLayout.run(one.bytes), TypeSignature.element(one.bytes));
    }

    TypeMap repeated(long count, long strideBytes) {
        if (count <= 1) {
            return count == 0 ? EMPTY : this;
        }
        Builder all = new Builder(0);
        all.measure(0, this, count, strideBytes);
        return new TypeMap(all, layout.repeated(count, strideBytes), signature);
    }

    TypeMap times(int count) {
        Multiple last = lastMultiple;
        if (last == null || last.count != count) {
            last = new Multiple(count, repeated(Fault.count(count), extent()));
            lastMultiple = last;
        }
        return last.map;
    }

    TypeMap resized(long lowerBound, long extent) {
        Builder same = new Builder(0);
        same.measure(0, this, 1, 0);
        same.resized = true;
        same.lower = lowerBound;
        same.upper = lowerBound + extent;
        return new TypeMap(same, layout, signature);
    }

    long extent() {
        return upper - lower;
    }

    /** Whether any count of this type is one contiguous run of bytes from the start of the buffer. */
    boolean isPlain() {
        return dense && trueLower == 0 && extent() == bytes;
    }

    /** Makes the map of blocks at any offsets. It keeps no object for a block, as an indexed type may have millions. */
    static final class Builder {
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
        private boolean resized;

        /** The caller must then add exactly this number of blocks. */
        Builder(int blocks) {
            offsets = new long[blocks];
            layouts = new ByteLayout[blocks];
        }

        @SuppressWarnings("ReferenceEquality")
        Builder add(long offsetBytes, TypeMap map, int length) {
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

        TypeMap build() {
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
            if (map.resized || (!resized && map.bytes > 0)) {
                boolean isFirst = map.resized ? !resized : bytes == 0;
                long from = lowest + map.lower;
                long to = highest + map.upper;
                lower = isFirst ? from : Math.min(lower, from);
                upper = isFirst ? to : Math.max(upper, to);
                resized |= map.resized;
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
