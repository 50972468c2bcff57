package io.jccl.internal.memory;

import java.util.Arrays;

/**
 * The set of bytes that a tree covers, for tests of overlap: a bitmap if its runs are dense, and otherwise a sorted
 * list of them.
 */
abstract class RunSet {
    /** A bitmap is used up to this many words for each run, since clearing them is quicker than sorting the run. */
    private static final int MAX_WORDS_FOR_A_RUN = 4;

    /** Whether two of the runs overlapped. */
    boolean repeats;

    static boolean repeats(RunTree tree) {
        return of(tree, tree.grainBits).repeats;
    }

    /** Whether two trees overlap, when {@code other} starts {@code distanceBytes} after {@code one}. */
    static boolean intersect(RunTree one, RunTree other, long distanceBytes) {
        if (other.visitedRuns < one.visitedRuns) {
            return intersect(other, one, -distanceBytes);
        }
        RunSet set = of(one, one.grainBits | other.grainBits | distanceBytes);
        return other.anyRun(distanceBytes, (start, bytes) -> {
            long from = Math.max(start, 0);
            long end = Math.min(start + bytes, one.reach);
            return from < end && set.hasAny(from, end);
        });
    }

    abstract boolean hasAny(long start, long end);

    private static RunSet of(RunTree tree, long grainBits) {
        int shift = Long.numberOfTrailingZeros(grainBits);
        long words = (tree.reach >> shift) / Long.SIZE + 1;
        return words / MAX_WORDS_FOR_A_RUN <= tree.visitedRuns ? new Bitmap(tree, shift, words) : new Sorted(tree);
    }

    /** Each bit covers as many bytes as the greatest power of two that divides every offset and length. */
    private static final class Bitmap extends RunSet implements RunTree.RunTest {
        private final long[] words;
        private final int shift;

        Bitmap(RunTree tree, int shift, long wordCount) {
            this.words = new long[Math.toIntExact(wordCount)];
            this.shift = shift;
            tree.anyRun(0, this);
        }

        @Override
        public boolean holds(long start, long bytes) {
            repeats |= test(start, start + bytes, true);
            return false;
        }

        @Override
        boolean hasAny(long start, long end) {
            return test(start, end, false);
        }

        private boolean test(long start, long end, boolean sets) {
            long firstBit = start >> shift;
            long lastBit = (end >> shift) - 1;
            int last = (int) (lastBit >> 6);
            long found = 0;
            long mask = -1L << firstBit;
            for (int word = (int) (firstBit >> 6); word <= last; word++, mask = -1) {
                mask &= word == last ? -1L >>> ~lastBit : -1;
                found |= words[word] & mask;
                words[word] |= sets ? mask : 0;
            }
            return found != 0;
        }
    }

    /**
     * The starts and the ends are sorted separately. Paired again in that order, they cover each byte as often as the
     * runs did.
     */
    private static final class Sorted extends RunSet implements RunTree.RunTest {
        private final long[] starts;
        private final long[] ends;
        private int size;

        Sorted(RunTree tree) {
            starts = new long[Math.toIntExact(tree.visitedRuns)];
            ends = new long[starts.length];
            tree.anyRun(0, this);
            Arrays.sort(starts);
            Arrays.sort(ends);
            for (int i = 1; i < size; i++) {
                repeats |= starts[i] < ends[i - 1];
            }
        }

        @Override
        public boolean holds(long start, long bytes) {
            starts[size] = start;
            ends[size++] = start + bytes;
            return false;
        }

        @Override
        boolean hasAny(long start, long end) {
            int found = Arrays.binarySearch(starts, end - 1);
            int last = found < 0 ? -found - 2 : found;
            return last >= 0 && ends[last] > start;
        }
    }
}
