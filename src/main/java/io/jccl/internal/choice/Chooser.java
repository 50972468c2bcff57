package io.jccl.internal.choice;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.algorithm.Cost;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** Picks a call's algorithm by least predicted time, and then its chunk size and channel count. */
public final class Chooser {
    /** An algorithm that can run a call, with its prediction. */
    public record Candidate(Algorithm algorithm, Cost cost, double predictedNanos) {}

    /** What one channel may stage at once, when the chunk size is left to us, and when it is not. */
    private static final long STAGING_BYTES = 4 << 20;

    private static final long FORCED_STAGING_BYTES = 256 << 20;
    private static final long LEAST_CHUNK_BYTES = 512;

    private final Layout layout;
    private final Topology topology;
    private final String forcedAlgorithm;
    private final int forcedChannels;
    private final int forcedChunkBytes;

    public Chooser(Layout layout, Settings settings) {
        this.layout = layout;
        this.topology = layout.topology();
        this.forcedAlgorithm = settings.text(Setting.ALGORITHM);
        this.forcedChannels = settings.number(Setting.CHANNELS);
        this.forcedChunkBytes = settings.number(Setting.CHUNK);
    }

    public Choice choose(Problem problem) {
        Candidate best = null;
        for (Candidate candidate : candidates(problem)) {
            if (candidate.algorithm().name().equals(forcedAlgorithm)) {
                return shape(problem, candidate.algorithm());
            }
            if (best == null || candidate.predictedNanos() < best.predictedNanos()) {
                best = candidate;
            }
        }
        // With no size to go by, the first in the catalogue serves: it goes direct.
        return shape(
                problem,
                problem.paired()
                        ? Catalog.of(problem.collective()).getFirst()
                        : requireNonNull(best).algorithm());
    }

    /** The algorithms that keep the call's promises. */
    public List<Candidate> candidates(Problem problem) {
        List<Candidate> candidates = new ArrayList<>();
        for (Algorithm algorithm : Catalog.of(problem.collective())) {
            if (algorithm.keeps(problem.order()) && (problem.mayPad() || !algorithm.packs())) {
                Cost cost = algorithm.cost(topology, problem.bytes(), problem.order());
                candidates.add(new Candidate(algorithm, cost, CostModel.nanos(cost, layout)));
            }
        }
        return candidates;
    }

    private Choice shape(Problem problem, Algorithm algorithm) {
        boolean hasBlocks = problem.collective().hasBlocks();
        boolean forced = forcedChunkBytes != Settings.AUTO;
        long wantedBytes = forced ? forcedChunkBytes : idealChunkBytes(problem);
        int chunks =
                hasBlocks ? topology.ranks() : algorithm.chunks(topology, Math.ceilDiv(problem.bytes(), wantedBytes));
        int footprint = algorithm.footprint(topology) + (problem.widens() ? 2 * chunks : 0);
        long roomBytes = Math.max(
                LEAST_CHUNK_BYTES, Long.highestOneBit((forced ? FORCED_STAGING_BYTES : STAGING_BYTES) / footprint));
        long chunkBytes = Math.max(1, Math.min(wantedBytes, roomBytes) / problem.unitBytes()) * problem.unitBytes();
        long windows = Math.ceilDiv(problem.bytes(), hasBlocks ? chunkBytes : chunks * chunkBytes);
        int channels = forcedChannels != Settings.AUTO ? forcedChannels : windows >= 4 ? 2 : 1;
        return new Choice(algorithm, channels, chunks, chunkBytes);
    }

    // What is combined or passed on should still be in the cache. A plain move only wants few handshakes.
    private long idealChunkBytes(Problem problem) {
        boolean relayed = problem.collective() == Collective.BROADCAST && topology.ranks() > 2;
        boolean bySlots = layout.sharesMemory()
                && topology.hosts() == 1
                && layout.ranksPerCore() == 1
                && !problem.collective().hasRoot();
        boolean combined = problem.collective().reduces()
                && (problem.collective() != Collective.EXCLUSIVE_SCAN || topology.ranks() > 2);
        if (combined || relayed) {
            return bySlots ? 64 << 10 : 256 << 10;
        }
        return 1 << 20;
    }
}
