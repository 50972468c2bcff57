package io.jccl.array;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.jccl.api.Box;
import io.jccl.api.ByteLayout;
import io.jccl.api.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Where the elements of a box lie, in memory that holds a larger box in row-major order. */
final class RowMajor {
    private RowMajor() {}

    static Box whole(long[] shape) {
        return Box.of(shape, new long[shape.length], shape);
    }

    /** Returns the same elements of the transposed array. Fortran's order is row-major order of that array. */
    static Box transposed(Box box) {
        return Box.of(reversed(box.shape()), reversed(box.from()), reversed(box.extent()));
    }

    /** Returns how many elements apart the neighbours along each axis are. */
    static long[] strides(long[] extent) {
        long[] strides = new long[extent.length];
        long stride = 1;
        for (int axis = extent.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= extent[axis];
        }
        return strides;
    }

    /** Returns how many elements of {@code outer} come before the first of {@code inner}. */
    static long offset(Box outer, Box inner) {
        long[] extent = outer.extent();
        long[] origin = outer.from();
        long[] from = inner.from();
        long offset = 0;
        for (int axis = 0; axis < extent.length; axis++) {
            offset = offset * extent[axis] + from[axis] - origin[axis];
        }
        return offset;
    }

    /** Returns {@code inner}'s part of a span that holds {@code outer}. Unlike {@link Span#box}, it takes any length. */
    static Span part(Span span, Box outer, Box inner) {
        long size = span.type().byteSize();
        long[] strides = strides(outer.extent());
        long[] extent = inner.extent();
        ByteLayout layout = ByteLayout.run(size);
        for (int axis = extent.length - 1; axis >= 0; axis--) {
            layout = layout.repeated(extent[axis], strides[axis] * size);
        }
        return span.select(offset(outer, inner) * size, layout);
    }

    /** Writes the transpose of an array of this extent, which is not empty. Both spans are contiguous and aligned. */
    static void transpose(Span source, long[] extent, Span target) {
        long[] lengths = Arrays.stream(extent).filter(length -> length > 1).toArray();
        if (lengths.length < 2) {
            source.copyTo(target);
            return;
        }
        long[] strides = strides(lengths);
        long[] targetStrides = reversed(strides(reversed(lengths)));
        int last = lengths.length - 1;
        MemorySegment in = source.segment();
        MemorySegment out = target.segment();
        int size = source.type().byteSize();
        for (long row = 0; row < source.count(); row += lengths[last]) {
            long start = 0;
            for (int axis = 0; axis < last; axis++) {
                start += row / strides[axis] % lengths[axis] * targetStrides[axis];
            }
            scatter(in.asSlice(row * size, lengths[last] * size), out.asSlice(start * size), targetStrides[last], size);
        }
    }

    private static void scatter(MemorySegment row, MemorySegment out, long stride, int size) {
        long count = row.byteSize() / size;
        for (long i = 0; i < count; i++) {
            switch (size) {
                case 1 -> out.setAtIndex(JAVA_BYTE, i * stride, row.getAtIndex(JAVA_BYTE, i));
                case 2 -> out.setAtIndex(JAVA_SHORT, i * stride, row.getAtIndex(JAVA_SHORT, i));
                case 4 -> out.setAtIndex(JAVA_INT, i * stride, row.getAtIndex(JAVA_INT, i));
                default -> out.setAtIndex(JAVA_LONG, i * stride, row.getAtIndex(JAVA_LONG, i));
            }
        }
    }

    private static long[] reversed(long[] values) {
        long[] reversed = new long[values.length];
        Arrays.setAll(reversed, axis -> values[values.length - 1 - axis]);
        return reversed;
    }
}
