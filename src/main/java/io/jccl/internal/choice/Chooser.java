package io.jccl.internal.choice;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.algorithm.Cost;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** Picks a call's algorithm, chunk size and channel count: as forced, else as tuned, else by least predicted time. */
public final class Chooser {
    /** An algorithm that can run a call, with its prediction. */
    public record Candidate(Algorithm algorithm, Cost cost, double predictedNanos) {}

    /** What one channel may stage at once, when the chunk size is left to us, and when it is not. */
    private static final long STAGING_BYTES = 4 << 20;

    private static final long FORCED_STAGING_BYTES = 256 << 20;
    private static final long LEAST_CHUNK_BYTES = 512;
    private static final Tuning.Rule UNTUNED = new Tuning.Rule(0, "", Settings.AUTO, Settings.AUTO);

    private final Layout layout;
    private final Topology topology;
    private final Tuning tuning;
    private final Tuning.Rule forced;

    public Chooser(Layout layout, Settings settings, Tuning tuning) {
        this.layout = layout;
        this.topology = layout.topology();
        this.tuning = tuning.fits(layout) ? tuning : Tuning.NONE;
        this.forced = new Tuning.Rule(
                0, settings.text(Setting.ALGORITHM), settings.number(Setting.CHANNELS), settings.number(Setting.CHUNK));
    }

    public Choice choose(Problem problem) {
        List<Candidate> candidates = candidates(problem);
        Collective collective = problem.collective();
        Tuning.Rule tuned = problem.paired()
                ? null
                : tuning.ruleFor(collective, problem.bytes() * (collective.hasBlocks() ? topology.ranks() : 1));
        for (Tuning.Rule rule : tuned == null ? List.of(forced) : List.of(forced, tuned)) {
            for (Candidate candidate : candidates) {
                if (candidate.algorithm().name().equals(rule.algorithm())) {
                    return shape(problem, candidate.algorithm(), rule);
                }
            }
        }
        // With no size to go by, the first in the catalogue serves: it goes direct.
        Candidate best = candidates.getFirst();
        for (Candidate candidate : candidates) {
            best = !problem.paired() && candidate.predictedNanos() < best.predictedNanos() ? candidate : best;
        }
        return shape(problem, best.algorithm(), UNTUNED);
    }

    /** The algorithms that keep the call's promises. */
    public List<Candidate> candidates(Problem problem) {
        List<Candidate> candidates = new ArrayList<>();
        for (Algorithm algorithm : Catalog.of(problem.collective())) {
            if (algorithm.keeps(problem.order()) && (problem.mayPad() || !algorithm.packs())) {
                Cost cost = algorithm.cost(topology, problem.bytes(), problem.order());
                double crowding = algorithm.takesTurns(problem.bytes()) ? 1 : layout.ranksPerCore();
                candidates.add(new Candidate(algorithm, cost, crowding * CostModel.nanos(cost, layout)));
            }
        }
        return candidates;
    }

    /** For a plan, which has so many chunks, each of the problem's size. */
    public Choice shape(Problem problem, Algorithm plan, int chunks) {
        long idealBytes = Math.max(16 << 10, idealChunkBytes(problem) / Math.ceilDiv(chunks, 4 * topology.ranks()));
        return shape(problem, plan, UNTUNED, idealBytes, chunks, 1);
    }

    private Choice shape(Problem problem, Algorithm algorithm, Tuning.Rule rule) {
        long idealBytes = idealChunkBytes(problem);
        if (problem.collective().hasBlocks()) {
            return shape(problem, algorithm, rule, idealBytes, topology.ranks(), 1);
        }
        int chunks = algorithm.chunks(
                topology, Math.ceilDiv(problem.bytes(), firstSet(forced.chunkBytes(), rule.chunkBytes(), idealBytes)));
        return shape(problem, algorithm, rule, idealBytes, chunks, chunks);
    }

    /** A window covers {@code chunksAlong} chunks of the problem's bytes. */
    private Choice shape(
            Problem problem, Algorithm algorithm, Tuning.Rule rule, long idealBytes, int chunks, int chunksAlong) {
        long wantedBytes = firstSet(forced.chunkBytes(), rule.chunkBytes(), idealBytes);
        int footprint = algorithm.footprint(topology) + (problem.widens() ? 2 * chunks : 0);
        long stagingBytes = forced.chunkBytes() == Settings.AUTO ? STAGING_BYTES : FORCED_STAGING_BYTES;
        long roomBytes = Math.max(LEAST_CHUNK_BYTES, Long.highestOneBit(stagingBytes / footprint));
        long chunkBytes = Math.max(1, Math.min(wantedBytes, roomBytes) / problem.unitBytes()) * problem.unitBytes();
        long windows = Math.ceilDiv(problem.bytes(), chunksAlong * chunkBytes);
        return new Choice(
                algorithm,
                (int) firstSet(forced.channels(), rule.channels(), windows >= (isBySlots(problem) ? 16 : 4) ? 2 : 1),
                chunks,
                chunkBytes);
    }

    // What is combined or passed on should still be in the cache. A plain move only wants few handshakes.
    private long idealChunkBytes(Problem problem) {
        Collective collective = problem.collective();
        boolean relays =
                topology.ranks() > 2 && (collective == Collective.BROADCAST || collective == Collective.EXCLUSIVE_SCAN);
        if (relays || (collective.reduces() && collective != Collective.EXCLUSIVE_SCAN)) {
            return isBySlots(problem) ? 64 << 10 : 256 << 10;
        }
        boolean swaps = collective == Collective.ALL_TO_ALL || collective == Collective.ALL_GATHER;
        return swaps && tradesSlots() && !problem.paired() && problem.bytes() <= 128 << 10 ? 64 << 10 : 1 << 20;
    }

    /** Whether a reduction runs by trading slots. That has little latency for a second channel to hide. */
    private boolean isBySlots(Problem problem) {
        boolean exchanges =
                problem.collective() == Collective.ALL_REDUCE || problem.collective() == Collective.REDUCE_SCATTER;
        return exchanges && tradesSlots();
    }

    /** Slots come back warm only among ranks that all run at once. */
    private boolean tradesSlots() {
        return layout.sharesMemory() && topology.hosts() == 1 && layout.ranksPerCore() == 1;
    }

    private static long firstSet(long forcedValue, long tunedValue, long fallback) {
        return forcedValue != Settings.AUTO ? forcedValue : tunedValue != Settings.AUTO ? tunedValue : fallback;
    }
}
