package io.jccl.internal.memory;

import io.jccl.internal.jit.OutOfLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs of equal length at even distances, along any number of axes, in another region. It takes constant space. */
public final class Strides extends Pieces {
    /** From the start of the first run to the end of the last. */
    private final Region base;

    /** By axis, outermost first. */
    private final long[] counts;

    private final long[] strideBytes;
    private final long runBytes;

    private Strides(Region base, long[] counts, long[] strideBytes, long runBytes, long bytes) {
        super(bytes, base);
        this.base = base;
        this.counts = counts;
        this.strideBytes = strideBytes;
        this.runBytes = runBytes;
    }

    /** The runs lie within {@code whole}. Axes that make no gaps are merged, so the same memory is always spelt alike. */
    public static Region of(Region whole, long offsetBytes, long[] counts, long[] strideBytes, long runBytes) {
        long[] keptCounts = new long[counts.length];
        long[] keptStrides = new long[counts.length];
        int first = counts.length;
        long run = runBytes;
        long bytes = runBytes;
        long reachBytes = runBytes;
        for (int axis = counts.length - 1; axis >= 0; axis--) {
            bytes = Math.multiplyExact(bytes, counts[axis]);
            reachBytes += (counts[axis] - 1) * strideBytes[axis];
            if (first == counts.length && strideBytes[axis] == run) {
                run *= counts[axis];
            } else if (first < counts.length && strideBytes[axis] == keptCounts[first] * keptStrides[first]) {
                keptCounts[first] *= counts[axis];
            } else if (counts[axis] != 1) {
                keptCounts[--first] = counts[axis];
                keptStrides[first] = strideBytes[axis];
            }
        }
        if (bytes == 0) {
            return whole.slice(0, 0);
        }
        Region base = whole.slice(offsetBytes, reachBytes);
        return first == counts.length
                ? base
                : Region.of(new Strides(
                        safe(base),
                        Arrays.copyOfRange(keptCounts, first, counts.length),
                        Arrays.copyOfRange(keptStrides, first, counts.length),
                        run,
                        bytes));
    }

    @Override
    @OutOfLine
    protected void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        boolean byWords = ShortRuns.suit(base, runBytes);
        if (!other.isAddressable() && (byWords || !other.isContiguous())) {
            bounce(offsetBytes, other, otherOffsetBytes, length, gathers);
            return;
        }
        long innerCount = counts[counts.length - 1];
        long innerStride = strideBytes[counts.length - 1];
        for (long done = 0; done < length; ) {
            long run = (offsetBytes + done) / runBytes;
            long intoRun = offsetBytes + done - run * runBytes;
            long at = offsetOfRun(run);
            if (intoRun > 0 || length - done < runBytes) {
                long part = Math.min(runBytes - intoRun, length - done);
                copyBetween(base, at + intoRun, other, otherOffsetBytes + done, part, gathers);
                done += part;
                continue;
            }
            long runs = Math.min(innerCount - run % innerCount, (length - done) / runBytes);
            if (byWords) {
                ShortRuns.copy(base, at, innerStride, runs, runBytes, other.address(otherOffsetBytes + done), gathers);
            } else {
                for (long i = 0; i < runs; i++) {
                    copyBetween(
                            base,
                            at + i * innerStride,
                            other,
                            otherOffsetBytes + done + i * runBytes,
                            runBytes,
                            gathers);
                }
            }
            done += runs * runBytes;
        }
    }

    /** Along the outermost axis: part of a layer, whole layers, and part of another. */
    @Override
    protected Region slice(long offsetBytes, long length) {
        long layerBytes = bytes / counts[0];
        List<Region> parts = new ArrayList<>();
        for (long at = offsetBytes;
                at < offsetBytes + length;
                at += parts.getLast().bytes()) {
            long left = offsetBytes + length - at;
            long intoLayer = at % layerBytes;
            long[] layers = counts.clone();
            layers[0] = intoLayer > 0 ? 1 : Math.max(1, left / layerBytes);
            Region whole = of(base, at / layerBytes * strideBytes[0], layers, strideBytes, runBytes);
            parts.add(whole.slice(intoLayer, Math.min(left, whole.bytes() - intoLayer)));
        }
        return Concatenation.of(parts);
    }

    @Override
    protected void addTo(List<Lattice> lattices) {
        if (base.isContiguous()) {
            lattices.add(new Lattice(base, counts, strideBytes, runBytes));
            return;
        }
        for (long run = 0; run < bytes / runBytes; run++) {
            base.slice(offsetOfRun(run), runBytes).addTo(lattices);
        }
    }

    private long offsetOfRun(long run) {
        long offsetBytes = 0;
        long rest = run;
        for (int axis = counts.length - 1; axis > 0; axis--) {
            offsetBytes += rest % counts[axis] * strideBytes[axis];
            rest /= counts[axis];
        }
        return offsetBytes + rest * strideBytes[0];
    }
}
