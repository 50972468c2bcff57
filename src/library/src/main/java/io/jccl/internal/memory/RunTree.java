package io.jccl.internal.memory;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of bytes and their order, like an MPI datatype. A tree is one contiguous run, or one part repeated at a
 * fixed stride, or a list of parts at given offsets. Each part is itself a tree. It names no memory, and its size does
 * not depend on how often a part is repeated.
 *
 * <p>Offsets count from the tree's lowest byte. A size that overflows a {@code long} throws
 * {@link ArithmeticException}.
 */
public final class RunTree {
    /** Trees are walked by recursion, so their makers refuse deeper ones. */
    public static final int MAX_DEPTH = 256;

    private static final RunTree[] NO_PARTS = {};

    public static final RunTree EMPTY = new RunTree(0);

    /** A tree, and where its lowest byte lies. */
    public record Located(long start, RunTree tree) {}

    interface RunTest {
        boolean holds(long start, long bytes);
    }

    final long bytes;

    /** The distance from its lowest byte to just past its highest: MPI's true extent. */
    final long reach;

    final long runs;

    /** The runs that {@link #anyRun} visits. */
    final long visitedRuns;

    /**
     * {@code lengthBits} is the OR of its runs' lengths, and {@code grainBits} of their lengths and offsets. The lowest
     * set bit of each is the greatest power of two that divides them all.
     */
    final long lengthBits;

    final long grainBits;
    final int depth;

    /** The number of parts; 0 for a run. */
    final long count;

    final long stride;

    /** Where each part starts; null if the parts are evenly spaced. */
    final long @Nullable [] offsets;

    /** Whether the parts' ranges are disjoint, and listed parts are in ascending order. */
    final boolean orderly;

    /** The other lists that this one is known not to overlap; null unless it is a list. */
    final @Nullable ApartTrees apart;

    /** The parts. If they are all the same, only one is stored. */
    private final RunTree[] parts;

    /** The running total of bytes at the end of each part; null if the parts are all the same. */
    private final long @Nullable [] ends;

    /** Whether some byte is covered twice; null until first needed. A data race only computes it twice. */
    private @Nullable Boolean repeats;

    /** The cached result of {@link #indices()}. */
    @SuppressWarnings("VolatileArrayField") // Its elements never change.
    private volatile int @Nullable [] indices;

    private RunTree(long bytes) {
        this.bytes = bytes;
        reach = bytes;
        runs = 1;
        visitedRuns = 1;
        lengthBits = bytes;
        grainBits = bytes;
        depth = 0;
        count = 0;
        stride = 0;
        offsets = null;
        apart = null;
        orderly = true;
        parts = NO_PARTS;
        ends = null;
    }

    private RunTree(RunTree part, long count, long stride) {
        bytes = Math.multiplyExact(part.bytes, count);
        reach = Math.addExact(Math.multiplyExact(count - 1, Math.absExact(stride)), part.reach);
        runs = part.runs * count;
        visitedRuns = part.visitedRuns * (stride == 0 ? 1 : count);
        lengthBits = part.lengthBits;
        grainBits = part.grainBits | stride;
        depth = part.depth + 1;
        this.count = count;
        this.stride = stride;
        offsets = null;
        apart = null;
        orderly = Math.abs(stride) >= part.reach;
        parts = new RunTree[] {part};
        ends = null;
    }

    /**
     * Keeps the arrays without copying them. The least offset is 0. {@code parts} has an entry for each offset, or one
     * for them all.
     */
    RunTree(long[] offsets, RunTree[] parts) {
        this.offsets = offsets;
        this.parts = parts;
        apart = new ApartTrees();
        count = offsets.length;
        stride = 0;
        ends = parts.length == 1 ? null : new long[parts.length];
        long allBytes = 0;
        long end = 0;
        long allRuns = 0;
        long allVisited = 0;
        long lengths = 0;
        long grains = 0;
        int deepest = 0;
        boolean ascends = true;
        for (int i = 0; i < offsets.length; i++) {
            RunTree part = parts[ends == null ? 0 : i];
            allBytes = Math.addExact(allBytes, part.bytes);
            ascends &= offsets[i] >= end;
            end = Math.max(end, Math.addExact(offsets[i], part.reach));
            allRuns += part.runs;
            allVisited += part.visitedRuns;
            lengths |= part.lengthBits;
            grains |= part.grainBits | offsets[i];
            deepest = Math.max(deepest, part.depth);
            if (ends != null) {
                ends[i] = allBytes;
            }
        }
        bytes = allBytes;
        reach = end;
        runs = allRuns;
        visitedRuns = allVisited;
        lengthBits = lengths;
        grainBits = grains;
        depth = deepest + 1;
        orderly = ascends;
    }

    public static RunTree run(long bytes) {
        return new RunTree(bytes);
    }

    /**
     * Repeats this tree at a stride. Repeats with no gap between them are merged, so that different descriptions of the
     * same bytes give the same tree.
     */
    public RunTree repeated(long times, long strideBytes) {
        if (times <= 1 || bytes == 0) {
            return times == 1 ? this : EMPTY;
        } else if (isRun() && strideBytes == bytes) {
            return run(Math.multiplyExact(bytes, times));
        }
        return isEven() && strideBytes == count * stride
                ? new RunTree(parts[0], Math.multiplyExact(count, times), stride)
                : new RunTree(this, times, strideBytes);
    }

    public long bytes() {
        return bytes;
    }

    public long reachBytes() {
        return reach;
    }

    public int depth() {
        return depth;
    }

    boolean isRun() {
        return count == 0;
    }

    boolean isEven() {
        return count > 0 && offsets == null;
    }

    boolean hasOnePart() {
        return parts.length == 1;
    }

    RunTree part(long index) {
        return parts[ends == null ? 0 : (int) index];
    }

    long offsetOf(long index) {
        return offsets != null ? offsets[(int) index] : (stride < 0 ? index + 1 - count : index) * stride;
    }

    /** For a list of single elements of an array, their offsets in elements. Loops read these faster than longs. */
    int[] indices() {
        int[] known = indices;
        if (known == null) {
            int shift = Long.numberOfTrailingZeros(parts[0].bytes);
            known = new int[(int) count];
            for (int i = 0; i < known.length; i++) {
                known[i] = (int) (offsetOf(i) >> shift);
            }
            indices = known;
        }
        return known;
    }

    long bytesBefore(long index) {
        return ends == null ? index * parts[0].bytes : index == 0 ? 0 : ends[(int) index - 1];
    }

    // bytesOf and isRunAt avoid reading the parts themselves, because in a long list each would be a cache miss.
    long bytesOf(long index) {
        return ends == null ? parts[0].bytes : ends[(int) index] - bytesBefore(index);
    }

    boolean isRunAt(long index) {
        return depth == 1 || part(index).isRun();
    }

    /** The index of the part that holds the byte at this position in the packed data. */
    long indexAt(long position) {
        if (ends == null) {
            return position == 0 ? 0 : position / parts[0].bytes;
        }
        int found = Arrays.binarySearch(ends, position);
        return found < 0 ? -found - 1 : found + 1;
    }

    /** Whether it names some byte twice. */
    boolean repeats() {
        Boolean known = repeats;
        if (known == null) {
            known = bytes > reach;
            for (int i = 0; !known && i < parts.length; i++) {
                known = parts[i].repeats();
            }
            known = known || (!orderly && Collisions.amongParts(this));
            repeats = known;
        }
        return known;
    }

    /** Whether any run passes the test. Runs are tried in order, and a part repeated at stride 0 is tried only once. */
    boolean anyRun(long start, RunTest test) {
        if (isRun()) {
            return test.holds(start, bytes);
        }
        for (long i = 0, end = isEven() && stride == 0 ? 1 : count; i < end; i++) {
            RunTree part = part(i);
            if (part.isRun() ? test.holds(start + offsetOf(i), part.bytes) : part.anyRun(start + offsetOf(i), test)) {
                return true;
            }
        }
        return false;
    }

    /**
     * A non-empty range of the packed data. In general that is the end of one part, some whole parts, and the start of
     * another.
     */
    Located slice(long position, long length) {
        if (length == bytes || isRun()) {
            return new Located(position, length == bytes ? this : run(length));
        }
        RunList list = new RunList(3);
        long end = position + length;
        for (long at = position; at < end; ) {
            long index = indexAt(at);
            long into = at - bytesBefore(index);
            long whole = into > 0 ? 0 : (end == bytes ? count : indexAt(end)) - index;
            if (whole == 0) {
                Located cut = part(index).slice(into, Math.min(part(index).bytes - into, end - at));
                list.add(offsetOf(index) + cut.start, cut.tree);
                at += cut.tree.bytes;
                continue;
            } else if (isEven()) {
                list.add(offsetOf(stride < 0 ? index + whole - 1 : index), parts[0].repeated(whole, stride));
            } else {
                for (long i = index; i < index + whole; i++) {
                    list.add(offsetOf(i), part(i));
                }
            }
            at = bytesBefore(index + whole);
        }
        return list.build();
    }

    /** Whether it is built the same way. */
    @SuppressWarnings("ReferenceEquality")
    boolean isSameAs(RunTree other) {
        if (this == other) {
            return true;
        }
        boolean same = bytes == other.bytes
                && count == other.count
                && stride == other.stride
                && parts.length == other.parts.length
                && Arrays.equals(offsets, other.offsets);
        for (int i = 0; same && i < parts.length; i++) {
            same = parts[i].isSameAs(other.parts[i]);
        }
        return same;
    }
}
