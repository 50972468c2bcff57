package io.jccl.api;

import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Strides;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the shapes that are cut out of a span, and finds their memory. */
final class Shapes {
    private Shapes() {}

    static Region strided(Span span, Region region, long offset, long runs, long runLength, long stride) {
        Supplier<String> shape = () ->
                "strided(offset " + offset + ", runs " + runs + ", runLength " + runLength + ", stride " + stride + ")";
        if (offset < 0 || runs < 0 || runLength < 0 || stride < 0) {
            throw new IllegalArgumentException(shape.get() + " has a negative argument; give none below 0");
        }
        long size = span.type().byteSize();
        long room = span.count() - offset;
        if (room < 0
                || (runs > 0
                        && runLength > 0
                        && (runLength > room || (runs > 1 && stride > (room - runLength) / (runs - 1))))) {
            throw new IllegalArgumentException(shape.get() + " does not lie within " + span);
        } else if (runs == 0 || runLength == 0) {
            return region.slice(0, 0);
        } else if (runs > Long.MAX_VALUE / size / runLength) {
            throw new IllegalArgumentException(shape.get() + " has over 2^63 bytes; give fewer runs");
        }
        return Strides.of(
                region, offset * size, new long[] {runs}, new long[] {runs == 1 ? 0 : stride * size}, runLength * size);
    }

    static Region box(
            Span span, Region region, int @Nullable [] shape, int @Nullable [] from, int @Nullable [] extent) {
        if (shape == null
                || from == null
                || extent == null
                || from.length != shape.length
                || extent.length != shape.length) {
            throw new IllegalArgumentException(
                    describe(shape, from, extent) + " needs one entry of each for every axis");
        }
        long[] counts = new long[shape.length];
        long[] strideBytes = new long[shape.length];
        long cells = Arrays.stream(shape).anyMatch(length -> length == 0) ? 0 : 1;
        long offsetBytes = 0;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (shape[axis] < 0 || from[axis] < 0 || extent[axis] < 0 || extent[axis] > shape[axis] - from[axis]) {
                throw new IllegalArgumentException(
                        describe(shape, from, extent) + " does not lie within its shape along axis " + axis);
            }
            counts[axis] = extent[axis];
            strideBytes[axis] = cells * span.type().byteSize();
            offsetBytes += from[axis] * strideBytes[axis];
            cells = cells < 0 || (cells > 0 && shape[axis] > span.count() / cells) ? -1 : cells * shape[axis];
        }
        if (cells != span.count()) {
            throw new IllegalArgumentException("shape " + Arrays.toString(shape) + " is not that of " + span
                    + "; give lengths whose product is the count, or slice first");
        }
        return cells == 0
                ? region
                : Strides.of(
                        region, offsetBytes, counts, strideBytes, span.type().byteSize());
    }

    private static String describe(int @Nullable [] shape, int @Nullable [] from, int @Nullable [] extent) {
        return "box(shape " + Arrays.toString(shape) + ", from " + Arrays.toString(from) + ", extent "
                + Arrays.toString(extent) + ")";
    }
}
