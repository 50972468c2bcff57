package io.jccl.internal.bench;

import io.jccl.internal.bench.AlternatingBatches.Round;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Runs calls until no rank's JIT has work left and the calls have stopped getting faster, or time is up. */
final class WarmUp {
    private static final long WINDOW_NANOS = 80_000_000;
    private static final int QUIET_WINDOWS = 2;

    /** Some JIT work is tolerated, because the benchmark's own rarely called methods keep being compiled. */
    private static final double QUIET_COMPILE_SHARE = 0.04;

    private static final double STILL_IMPROVING = 0.9;

    /** The first size pays for compiling the whole path. */
    private static final long FIRST_LIMIT_NANOS = 6_000_000_000L;

    private static final long LIMIT_NANOS = 1_500_000_000L;

    private final Consensus ranks;
    private final long ranksPerCore;
    private long limitNanos = FIRST_LIMIT_NANOS;

    WarmUp(Consensus ranks) {
        this.ranks = ranks;
        this.ranksPerCore = Crowding.ranksPerCore(ranks);
    }

    /** Returns false if time ran out first. */
    boolean settle(List<AlternatingBatches> races) {
        // JVMs that share a core each compile the same code, in turn.
        long deadlineNanos = System.nanoTime() + limitNanos * ranksPerCore;
        limitNanos = LIMIT_NANOS;
        double[] previousNanos = {};
        int quietWindows = 0;
        do {
            long compiledMillis = Jit.totalMillis();
            long startNanos = System.nanoTime();
            double[] bestNanos = window(races, startNanos);
            double compileShare =
                    1e6 * (double) (Jit.totalMillis() - compiledMillis) / (double) (System.nanoTime() - startNanos);
            boolean compiled = ranks.any(compileShare > QUIET_COMPILE_SHARE);
            quietWindows = compiled || improved(previousNanos, bestNanos) ? 0 : quietWindows + 1;
            previousNanos = bestNanos;
            if (quietWindows >= QUIET_WINDOWS && !ranks.any(Jit.isCompiling())) {
                return true;
            }
        } while (!ranks.any(System.nanoTime() - deadlineNanos > 0));
        return false;
    }

    /** Runs all the races for a while, and gives the best time of each for one iteration of all its calls. */
    private double[] window(List<AlternatingBatches> races, long startNanos) {
        double[] bestNanos = new double[races.size()];
        Arrays.fill(bestNanos, Double.POSITIVE_INFINITY);
        do {
            for (int race = 0; race < races.size(); race++) {
                Round round = races.get(race).trial();
                bestNanos[race] = Math.min(bestNanos[race], round.totalNanos() / round.iterations());
            }
        } while (ranks.max(System.nanoTime() - startNanos) < WINDOW_NANOS);
        return bestNanos;
    }

    private static boolean improved(double[] beforeNanos, double[] afterNanos) {
        return IntStream.range(0, beforeNanos.length).anyMatch(i -> afterNanos[i] < STILL_IMPROVING * beforeNanos[i]);
    }
}
