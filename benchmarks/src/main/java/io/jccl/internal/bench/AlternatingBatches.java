package io.jccl.internal.bench;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Calls whose times will be compared. They take turns in short batches of equal length, because a machine's speed
 * drifts and only neighbouring batches meet the same conditions.
 */
final class AlternatingBatches {
    private static final double BATCH_NANOS = 5e6;
    private static final int MAX_ITERATIONS = 1_000_000;
    private static final int MAX_GROWTH = 10;
    private static final int RECENT_TRIALS = 3;

    private static final double MEASURE_NANOS = 0.5e9;
    private static final int MIN_ROUNDS = 6;
    private static final int MAX_ROUNDS = 30;

    /** One iteration's time in one batch: as {@code -a} asks for it, and on the slowest rank. */
    record Lap(double shownNanos, double slowestNanos) {}

    /** One batch of each call, in the order that the calls were given. */
    record Round(List<Lap> laps, int iterations) {
        double slowestNanos(int call) {
            return laps.get(call).slowestNanos();
        }

        double totalNanos() {
            return iterations * laps.stream().mapToDouble(Lap::slowestNanos).sum();
        }
    }

    record Result(List<Round> rounds) {
        double median(ToDoubleFunction<Round> figure) {
            return Stats.median(rounds.stream().mapToDouble(figure));
        }

        double shownMicros(int call) {
            return median(round -> round.laps().get(call).shownNanos()) / 1e3;
        }

        int iterations() {
            return rounds.getFirst().iterations();
        }
    }

    private final Consensus ranks;
    private final RunSettings settings;
    private final List<Runnable> calls;

    /** The slowest call's time for one iteration, in each of the last trials. */
    private final Deque<Double> recentNanos = new ArrayDeque<>();

    private int steadyTrials;
    private int iterations;
    private boolean reversed;

    AlternatingBatches(Consensus ranks, RunSettings settings, List<Runnable> calls) {
        this.ranks = ranks;
        this.settings = settings;
        this.calls = calls;
        this.iterations = settings.iterations() == null ? 1 : settings.iterations();
    }

    void runUntimed(int count) {
        calls.forEach(call -> loopNanos(call, count));
    }

    /** Runs rounds until a batch has about the right length, unless {@code -n} has fixed it. */
    void calibrate() {
        while (settings.iterations() == null && steadyTrials < RECENT_TRIALS) {
            trial();
        }
    }

    /** Runs a round that does not count, and corrects the length of a batch by it. */
    Round trial() {
        Round round = round();
        if (settings.iterations() == null) {
            recentNanos.addLast(
                    round.laps().stream().mapToDouble(Lap::slowestNanos).max().orElseThrow());
            if (recentNanos.size() > RECENT_TRIALS) {
                recentNanos.removeFirst();
            }
            // The best of a few, or one descheduled rank would shorten every batch that follows.
            long fitting = Math.round(BATCH_NANOS / Collections.min(recentNanos));
            iterations = Math.clamp(fitting, 1, Math.min(MAX_ITERATIONS, MAX_GROWTH * iterations));
            steadyTrials = iterations > 2 * round.iterations() ? 0 : steadyTrials + 1;
        }
        return round;
    }

    Result measure() {
        List<Round> rounds = new ArrayList<>();
        double spentNanos = 0;
        while (needsMore(rounds.size(), spentNanos)) {
            rounds.add(round());
            spentNanos += rounds.getLast().totalNanos();
        }
        return new Result(rounds);
    }

    private boolean needsMore(int rounds, double spentNanos) {
        if (settings.batches() != null) {
            return rounds < settings.batches();
        }
        boolean ordersAreUneven = rounds % 2 == 1;
        return ordersAreUneven || rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && spentNanos < MEASURE_NANOS);
    }

    private Round round() {
        Lap[] laps = new Lap[calls.size()];
        for (int turn = 0; turn < laps.length; turn++) {
            int call = reversed ? laps.length - 1 - turn : turn;
            ranks.world().barrier();
            long[] nanosByRank = ranks.share(Math.max(1, loopNanos(calls.get(call), iterations)));
            laps[call] = new Lap(
                    settings.average().of(nanosByRank) / iterations, Average.GREATEST.of(nanosByRank) / iterations);
        }
        reversed = !reversed;
        return new Round(Arrays.asList(laps), iterations);
    }

    /** The one timed loop, for every side. */
    private static long loopNanos(Runnable call, int count) {
        long startNanos = System.nanoTime();
        for (int i = 0; i < count; i++) {
            call.run();
        }
        return System.nanoTime() - startNanos;
    }
}
