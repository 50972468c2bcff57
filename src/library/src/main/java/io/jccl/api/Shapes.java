package io.jccl.api;

import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.RunList;
import io.jccl.internal.memory.RunTree;
import io.jccl.internal.memory.Selection;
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
        return cut(region, offset * size, RunTree.run(runLength * size).repeated(runs, stride * size));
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

        long[] strideBytes = new long[shape.length];
        long cells = Arrays.stream(shape).anyMatch(length -> length == 0) ? 0 : 1;
        long offsetBytes = 0;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (shape[axis] < 0 || from[axis] < 0 || extent[axis] < 0 || extent[axis] > shape[axis] - from[axis]) {
                throw new IllegalArgumentException(
                        describe(shape, from, extent) + " does not lie within its shape along axis " + axis);
            }

            strideBytes[axis] = cells * span.type().byteSize();
            offsetBytes += from[axis] * strideBytes[axis];
            cells = cells < 0 || (cells > 0 && shape[axis] > span.count() / cells) ? -1 : cells * shape[axis];
        }
        if (cells != span.count()) {
            throw new IllegalArgumentException("shape " + Arrays.toString(shape) + " is not that of " + span
                    + "; give lengths whose product is the count, or slice first");
        }
        RunTree box = RunTree.run(cells == 0 ? 0 : span.type().byteSize());
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            box = box.repeated(extent[axis], strideBytes[axis]);
        }
        return cut(region, offsetBytes, box);
    }

    static Region indexed(Span span, Region region, int @Nullable [] indices) {
        if (indices == null) {
            throw new IllegalArgumentException("indices is null; for no elements, give an empty array");
        }
        RunTree element = RunTree.run(span.type().byteSize());
        RunList list = new RunList(indices.length);
        for (int i = 0; i < indices.length; i++) {
            int index = indices[i];
            if (index < 0 || index >= span.count()) {
                throw new IllegalArgumentException("indices[" + i + "] is " + index + ", which does not lie within "
                        + span + "; count from 0 at the span's first element");
            }
            list.add(index * element.bytes(), element);
        }
        RunTree.Located all = list.build();
        return cut(region, all.start(), all.tree());
    }

    static Region select(Span span, Region region, long originBytes, @Nullable ByteLayout layout) {
        if (layout == null) {
            throw new IllegalArgumentException("the layout is null; for no data, give ByteLayout.run(0)");
        }
        long start = originBytes + layout.start;
        long reach = layout.tree.reachBytes();
        boolean wrapped = originBytes < 0 && layout.start < 0;
        if (reach > 0 && (wrapped || start < 0 || reach > region.bytes() - start)) {
            throw new IllegalArgumentException("the layout covers " + reach + " bytes from " + layout.start
                    + " after its origin at byte " + originBytes + ", and so does not lie within " + span);
        }
        Region selected = cut(region, start, layout.tree);
        if (span.type().byteSize() > 1 && !selected.isMadeOf(span.type().byteSize())) {
            throw new IllegalArgumentException("a run of the layout is not a whole number of " + span.type()
                    + " elements; select from as(DataType.UINT8)");
        }
        return selected;
    }

    static void checkDepth(int depth) {
        if (depth > RunTree.MAX_DEPTH) {
            throw new IllegalArgumentException("layouts with gaps are nested over " + RunTree.MAX_DEPTH
                    + " deep, which is the limit; list their parts side by side instead");
        }
    }

    private static Region cut(Region region, long offsetBytes, RunTree tree) {
        Region cut = Selection.of(region, offsetBytes, tree);
        checkDepth(tree.depth() == 0 ? 0 : cut.depth());
        return cut;
    }

    private static String describe(int @Nullable [] shape, int @Nullable [] from, int @Nullable [] extent) {
        return "box(shape " + Arrays.toString(shape) + ", from " + Arrays.toString(from) + ", extent "
                + Arrays.toString(extent) + ")";
    }
}
