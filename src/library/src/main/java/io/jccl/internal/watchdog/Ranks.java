package io.jccl.internal.watchdog;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** Formats sets of ranks for messages. */
public final class Ranks {
    private static final int MAX_RANGES = 16;

    private Ranks() {}

    /** Such as {@code rank 2} or {@code ranks 0, 1, 4-9}. */
    public static String describe(BitSet ranks) {
        List<String> ranges = new ArrayList<>();
        for (int first = ranks.nextSetBit(0); first >= 0; ) {
            int last = ranks.nextClearBit(first) - 1;
            last = last - first < 3 ? first : last;
            if (ranges.size() == MAX_RANGES) {
                ranges.add("and " + ranks.get(first, ranks.length()).cardinality() + " more");
                break;
            }
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
            first = ranks.nextSetBit(last + 1);
        }
        return (ranks.cardinality() == 1 ? "rank " : "ranks ") + String.join(", ", ranges);
    }

    /** Groups the ranks that have the same text, as in {@code ranks 0, 2 called x; rank 1 called y}. */
    public static String group(SortedMap<Integer, String> textByRank) {
        Map<String, BitSet> groups = new LinkedHashMap<>();
        textByRank.forEach(
                (rank, said) -> groups.computeIfAbsent(said, _ -> new BitSet()).set(rank));
        return groups.entrySet().stream()
                .map(group -> describe(group.getValue()) + " " + group.getKey())
                .collect(Collectors.joining("; "));
    }
}
