package io.jccl.internal.algorithm;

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
}
