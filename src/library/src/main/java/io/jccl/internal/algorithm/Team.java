package io.jccl.internal.algorithm;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Some ranks in a circle, seen from one of them. Algorithms count in positions, so they compose on any subset. */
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

    /** The same circle, turned so that {@code rank} is first. */
    Team startingAt(int rank) {
        return new Team(
                IntStream.range(0, size()).map(new Team(ranks, rank)::ahead).toArray(), self());
    }

    /** Where a group starts, when so many ranks fall into so many groups of neighbours, of nearly one size. */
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

    /** From each group, the rank that has this one's place in it. A group that is too small for that counts round. */
    Team counterparts(int groups) {
        int place = position - startOfGroup(groupNumber(groups), groups, size());
        int[] counterparts = new int[groups];
        for (int group = 0; group < groups; group++) {
            int start = startOfGroup(group, groups, size());
            counterparts[group] = ranks[start + place % (startOfGroup(group + 1, groups, size()) - start)];
        }
        return new Team(counterparts, self());
    }

    /** All but the first; not for the first. */
    Team withoutFirst() {
        return new Team(Arrays.copyOfRange(ranks, 1, size()), self());
    }

    /** With another rank in the first place. If that was this one's, it is now seen from the other. */
    Team withFirst(int rank) {
        int[] changed = ranks.clone();
        changed[0] = rank;
        return new Team(changed, changed[position]);
    }
}
