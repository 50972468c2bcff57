package io.jccl.mpicore;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The algebra of groups. A group is an array of its members' ranks in the world, which is never changed. */
public final class Groups {
    /** The rank of a process that is not in a group. Each dialect has its own {@code UNDEFINED} for it. */
    public static final int ABSENT = -1;

    /** How alike two groups or communicators are, from most to least. */
    public enum Likeness {
        IDENT,
        CONGRUENT,
        SIMILAR,
        UNEQUAL
    }

    private Groups() {}

    public static int indexIn(int[] members, int rank) {
        for (int i = 0; i < members.length; i++) {
            if (members[i] == rank) {
                return i;
            }
        }
        return ABSENT;
    }

    /** The rank in {@code to} of each of the given ranks of {@code from}. The dialect's {@code PROC_NULL} stays what it is. */
    public static int[] translate(int[] from, int[] ranks, int[] to, int procNull, int undefined) {
        int[] places = indexesIn(to, from);
        return IntStream.of(Fault.atLeast(ranks, 0, "ranks"))
                .map(rank -> rank == procNull ? rank : places[checked(from, rank)] == ABSENT ? undefined : places[rank])
                .toArray();
    }

    public static Likeness compare(int[] first, int[] second) {
        if (Arrays.equals(first, second)) {
            return Likeness.IDENT;
        }
        return first.length == second.length && difference(first, second).length == 0
                ? Likeness.SIMILAR
                : Likeness.UNEQUAL;
    }

    public static int[] union(int[] first, int[] second) {
        return IntStream.concat(IntStream.of(first), IntStream.of(second))
                .distinct()
                .toArray();
    }

    public static int[] intersection(int[] first, int[] second) {
        return filtered(first, second, true);
    }

    public static int[] difference(int[] first, int[] second) {
        return filtered(first, second, false);
    }

    public static int[] include(int[] members, int[] ranks) {
        Fault.unless(
                IntStream.of(Fault.atLeast(ranks, 0, "ranks")).distinct().count() == ranks.length,
                ErrorClass.RANK,
                "a rank is given twice");
        return IntStream.of(ranks).map(rank -> members[checked(members, rank)]).toArray();
    }

    /** Each range has a first rank, a last one and a stride. */
    public static int[] includeRanges(int[] members, int[][] ranges) {
        return include(
                members,
                Stream.of(Fault.present(ranges, ErrorClass.ARG, "the array of ranges"))
                        .flatMapToInt(range -> ranksIn(members, range))
                        .toArray());
    }

    /** The index among {@code members} of each of {@code wanted}. */
    static int[] indexesIn(int[] members, int[] wanted) {
        Map<Integer, Integer> indexes = new HashMap<>();
        for (int rank : members) {
            indexes.put(rank, indexes.size());
        }
        return IntStream.of(wanted)
                .map(rank -> indexes.getOrDefault(rank, ABSENT))
                .toArray();
    }

    private static int[] filtered(int[] members, int[] others, boolean keepsCommon) {
        int[] places = indexesIn(others, members);
        return IntStream.range(0, places.length)
                .filter(i -> (places[i] != ABSENT) == keepsCommon)
                .map(i -> members[i])
                .toArray();
    }

    private static IntStream ranksIn(int[] members, int[] range) {
        int first = checked(members, Fault.atLeast(range, 3, "a range")[0]);
        int stride = range[2];
        Fault.unless(
                stride != 0 && (long) (range[1] - first) * stride >= 0,
                ErrorClass.RANK,
                "a range's stride does not lead from its first rank to its last");
        return IntStream.rangeClosed(0, (range[1] - first) / stride)
                .map(step -> checked(members, first + step * stride));
    }

    private static int checked(int[] members, int rank) {
        if (rank < 0 || rank >= members.length) {
            throw new Fault(ErrorClass.RANK, "the rank is " + rank + ", but the group has " + members.length);
        }
        return rank;
    }
}
