package io.jccl.internal.memory;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Which bytes of some memory are meant, and in what order. It is one run, or one part at even distances, or parts at listed
 * offsets; and a part is a tree again. It names no memory, and its size does not depend on how often a part is repeated.
 *
 * <p>Offsets count from the tree's lowest byte. What cannot be counted in a {@code long} throws {@link ArithmeticException}.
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

    /** From its lowest byte to just past its highest. */
    final long reach;

    final long runs;

    /** The runs that {@link #anyRun} visits. */
    final long visitedRuns;

    /** The OR of its runs' lengths, and of their offsets too. The lowest bit of each divides them all. */
    final long lengthBits;

    final long grainBits;
    final int depth;

    /** Of its parts; 0 for a run. */
    final long count;

    final long stride;

    /** Null if the parts are evenly spaced. */
    final long @Nullable [] offsets;

    /** Whether no part reaches into the stretch of another, and listed parts ascend. */
    final boolean orderly;

    /** Only one, if all are alike. */
    private final RunTree[] parts;

    /** The bytes up to the end of each part, unless all are alike. */
    private final long @Nullable [] ends;

    /** Null until it is asked for. A race merely works it out twice. */
    private @Nullable Boolean repeats;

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
        orderly = Math.abs(stride) >= part.reach;
        parts = new RunTree[] {part};
        ends = null;
    }

    /** It takes the arrays over. The least offset is 0, and there is a part for each or one for all. */
    RunTree(long[] offsets, RunTree[] parts) {
        this.offsets = offsets;
        this.parts = parts;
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

    /** Repeats that leave no gap are merged, so that the same bytes are spelt alike however they were described. */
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

    long bytesBefore(long index) {
        return ends == null ? index * parts[0].bytes : index == 0 ? 0 : ends[(int) index - 1];
    }

    // These two leave the parts of a long list unread, as each would be a cache miss.
    long bytesOf(long index) {
        return ends == null ? parts[0].bytes : ends[(int) index] - bytesBefore(index);
    }

    boolean isRunAt(long index) {
        return depth == 1 || part(index).isRun();
    }

    /** The part that has this one of its bytes. */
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

    /** Tries its runs in order, until one passes. A part that is repeated on the spot is tried once. */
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

    /** Some of its bytes, and at least one: the end of a part, whole parts, and the start of another. */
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
