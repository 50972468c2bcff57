package io.jccl.array;

import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where the ghosts of a rank's entries wait until all have come, so that the order of their arrival cannot matter.
 *
 * <p>Entries that have equally many ghosts form a group. The inbox has a table for each group, with a column for each
 * entry. Row r holds each entry's r-th ghost, counted by rank and then by position in that rank's {@code wanted}.
 */
final class Inbox {
    private final int ghostCount;

    /** For each peer, the places of its ghosts. */
    private final Entries places;

    /** For each group, its entries in the order of its columns. */
    private final Entries groups;

    /** For each group, where its table starts; and then where the last one ends. */
    private final long[] tableStarts;

    private MemorySegment memory = MemorySegment.NULL;
    private Span tables = Span.of(new byte[0]);

    /** {@code owned} is as in {@link GhostLists}. */
    Inbox(long[][] owned) {
        long[] asked = Stream.of(owned).flatMapToLong(Arrays::stream).toArray();
        ghostCount = asked.length;

        // An entry is known by where it first is in the sorted list.
        long[] sorted = asked.clone();
        Arrays.sort(sorted);
        int[] ghostsOf = new int[ghostCount];
        for (long entry : asked) {
            ghostsOf[firstIndexOf(sorted, entry)]++;
        }
        int[] heights =
                Arrays.stream(ghostsOf).filter(n -> n > 0).distinct().sorted().toArray();
        int[] widths = new int[heights.length];
        for (int height : ghostsOf) {
            if (height > 0) {
                widths[Arrays.binarySearch(heights, height)]++;
            }
        }
        long[][] entries = new long[heights.length][];
        tableStarts = new long[heights.length + 1];
        for (int group = 0; group < heights.length; group++) {
            entries[group] = new long[widths[group]];
            tableStarts[group + 1] = tableStarts[group] + (long) heights[group] * widths[group];
        }

        // Columns are given out in the order of the peers' lists, so that most ghosts arrive in long runs.
        long[] nextPlace = new long[ghostCount];
        Arrays.fill(nextPlace, -1);
        int[] columnsUsed = new int[heights.length];
        long[][] placesOfPeer = new long[owned.length][];
        for (int peer = 0; peer < owned.length; peer++) {
            placesOfPeer[peer] = new long[owned[peer].length];
            for (int i = 0; i < owned[peer].length; i++) {
                int known = firstIndexOf(sorted, owned[peer][i]);
                int group = Arrays.binarySearch(heights, ghostsOf[known]);
                if (nextPlace[known] < 0) {
                    nextPlace[known] = tableStarts[group] + columnsUsed[group];
                    entries[group][columnsUsed[group]++] = owned[peer][i];
                }
                placesOfPeer[peer][i] = nextPlace[known];
                nextPlace[known] += widths[group];
            }
        }
        places = new Entries(placesOfPeer);
        groups = new Entries(entries);
    }

    /** For each peer, where to receive its ghosts. */
    List<Span> places(DataType type, long entryLength) {
        long count = Math.multiplyExact(entryLength, ghostCount);
        if (tables.type() != type || tables.count() != count) {
            long bytes = Math.multiplyExact(count, type.byteSize());
            if (memory.byteSize() < bytes) {
                memory = Arena.ofAuto().allocate(bytes, Long.BYTES);
            }
            tables = Span.of(memory.asSlice(0, bytes), type);
        }
        return places.of(tables, entryLength);
    }

    /** Combines what has been received into the {@link #places} with the entries that they are ghosts of. */
    void combineInto(Span own, long entryLength, ReduceOp op) {
        List<Span> targets = groups.of(own, entryLength);
        for (int group = 0; group < targets.size(); group++) {
            long start = tableStarts[group];
            tables.slice(start * entryLength, (tableStarts[group + 1] - start) * entryLength)
                    .combineInto(targets.get(group), op);
        }
    }

    private static int firstIndexOf(long[] sorted, long entry) {
        int first = 0;
        for (int end = sorted.length; first < end; ) {
            int middle = (first + end) >>> 1;
            if (sorted[middle] < entry) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        return first;
    }
}
