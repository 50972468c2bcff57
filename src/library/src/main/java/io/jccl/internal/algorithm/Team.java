package io.jccl.internal.algorithm;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * An ordered ring of ranks, seen from one of them. Algorithms address peers by position in a team, so they can run on
 * any subset of the ranks.
 */
final class Team {
    private final int[] ranks;
    private final int position;

    Team(int[] ranks, int rank) {
        int found = 0;
        while (ranks[found] != rank) {
            found++;
        }
        this.ranks = ranks;
        this.position = found;
    }

    int size() {
        return ranks.length;
    }

    /** This rank's position. */
    int position() {
        return position;
    }

    int self() {
        return ranks[position];
    }

    int rankAt(int anyPosition) {
        return ranks[Math.floorMod(anyPosition, ranks.length)];
    }

    int ahead(int distance) {
        return rankAt(position + distance);
    }

    int behind(int distance) {
        return rankAt(position - distance);
    }

    boolean isFirst() {
        return position == 0;
    }

    boolean isLast() {
        return position == ranks.length - 1;
    }

    /** The same ranks, last first. */
    Team reversed() {
        return new Team(IntStream.range(0, size()).map(i -> rankAt(-1 - i)).toArray(), self());
    }

    /** The same ring, rotated so that {@code rank} is first. */
    Team startingAt(int rank) {
        return new Team(
                IntStream.range(0, size()).map(new Team(ranks, rank)::ahead).toArray(), self());
    }

    /**
     * The first position of a group, when {@code size} ranks are split as evenly as possible into {@code groups} groups
     * of neighbours.
     */
    static int startOfGroup(int group, int groups, int size) {
        return (int) ((long) group * size / groups);
    }

    /** Which of so many groups this rank is in. */
    int groupNumber(int groups) {
        return (int) (((position + 1L) * groups - 1) / size());
    }

    /** This rank's group. */
    Team group(int groups) {
        int own = groupNumber(groups);
        return new Team(
                Arrays.copyOfRange(ranks, startOfGroup(own, groups, size()), startOfGroup(own + 1, groups, size())),
                self());
    }

    /**
     * One rank from each group: the one with the same index in its group as this rank. In a smaller group, the index
     * wraps round.
     */
    Team counterparts(int groups) {
        int place = position - startOfGroup(groupNumber(groups), groups, size());
        int[] counterparts = new int[groups];
        for (int group = 0; group < groups; group++) {
            int start = startOfGroup(group, groups, size());
            counterparts[group] = ranks[start + place % (startOfGroup(group + 1, groups, size()) - start)];
        }
        return new Team(counterparts, self());
    }

    /** The team without its first rank, which must not call this. */
    Team withoutFirst() {
        return new Team(Arrays.copyOfRange(ranks, 1, size()), self());
    }

    /**
     * The team with {@code rank} in place of its first. If this rank was the first, the result is seen from
     * {@code rank}.
     */
    Team withFirst(int rank) {
        int[] changed = ranks.clone();
        changed[0] = rank;
        return new Team(changed, changed[position]);
    }
}
