package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;

/**
 * Chooses a call's chunk size and number of channels for an algorithm, unless a setting or a tuning rule gives them.
 */
record CallSizer(Layout layout, Tuning.Rule forced) {
    /**
     * The most staging that a channel may use when the chunk size is automatic, and when a setting or rule gives it.
     */
    private static final long STAGING_BYTES = 4 << 20;

    private static final long FORCED_STAGING_BYTES = 256 << 20;

    /**
     * Chunks can be this long because shared memory stages only a piece of one at a time, and memcpy is fastest on long
     * copies.
     */
    private static final long DIRECT_MOVE_CHUNK_BYTES = 32 << 20;

    /**
     * Between hosts, a few long messages cost least. The selector asks for shorter chunks when pipelining gains from
     * them.
     */
    private static final long MAX_REMOTE_CHUNK_BYTES = 2 << 20;

    static final long MIN_CHUNK_BYTES = 512;

    /** About as many bytes as a fast link carries in the time that one more message would take. */
    private static final int MAX_SHORT_BLOCK_BYTES = 2552;

    /** Sizes a call that runs a plan. The plan has {@code chunks} chunks, and {@code call} gives the size of one. */
    Choice forPlan(CallShape call, Algorithm plan, int chunks) {
        CallShape shape = call.under(plan, topology());
        long idealBytes = Math.max(
                16 << 10,
                idealChunkBytes(shape) / Math.ceilDiv(chunks, 4 * topology().ranks()));
        return size(shape, plan, AlgorithmSelector.UNTUNED, idealBytes, chunks, 1);
    }

    /** Sizes a call. If the chunk size is automatic, the call gets at least {@code minWindows} windows. */
    Choice size(CallShape call, Algorithm algorithm, Tuning.Rule rule, int minWindows) {
        Topology topology = topology();
        CallShape shape = call.under(algorithm, topology);
        if (shape.paired() && algorithm.packs()) {
            Choice direct = size(call, Catalog.direct(shape.collective()), rule, minWindows);
            // Short blocks are packed with their counts,
            // and each message is assembled in further scratch, hence the factor of 2.
            long cellBytes = STAGING_BYTES / (2L * algorithm.footprint(topology));
            int shortBytes = Math.clamp(cellBytes - Long.BYTES, Long.BYTES, MAX_SHORT_BLOCK_BYTES) & -Long.BYTES;
            return new Choice(algorithm, direct.channels(), direct.chunks(), direct.chunkBytes(), shortBytes);
        } else if (algorithm.movesDirectly() && layout.sharesMemory() && topology.hosts() == 1) {
            long wantedBytes = firstSet(forced.chunkBytes(), rule.chunkBytes(), DIRECT_MOVE_CHUNK_BYTES);
            int channels = (int) firstSet(forced.channels(), rule.channels(), 1);
            return new Choice(algorithm, channels, topology.ranks(), wholeUnits(shape, wantedBytes), 0);
        }
        long idealBytes = idealChunkBytes(shape);
        long pieces = Math.ceilDiv(shape.bytes(), firstSet(forced.chunkBytes(), rule.chunkBytes(), idealBytes));
        int chunks = shape.collective().hasBlocks() ? topology.ranks() : algorithm.chunks(topology, pieces);
        int chunksAlong = shape.collective().hasBlocks() ? 1 : chunks;
        if (minWindows > 1) {
            long units = Math.ceilDiv(shape.bytes(), (long) minWindows * chunksAlong * shape.unitBytes());
            idealBytes = Math.min(idealBytes, units * shape.unitBytes());
        }
        return size(shape, algorithm, rule, idealBytes, chunks, chunksAlong);
    }

    /** One window advances through the vector or block by {@code chunksAlong} chunks. */
    private Choice size(
            CallShape shape, Algorithm algorithm, Tuning.Rule rule, long idealBytes, int chunks, int chunksAlong) {
        long wantedBytes = firstSet(forced.chunkBytes(), rule.chunkBytes(), idealBytes);
        int footprint = algorithm.footprint(topology())
                + (shape.isWidenedBy(algorithm, topology()) ? 2 * chunks : shape.halves() ? 4 : 0);
        boolean chunkIsGiven = forced.chunkBytes() != Settings.AUTO || rule.chunkBytes() != Settings.AUTO;
        long stagingBytes = chunkIsGiven ? FORCED_STAGING_BYTES : STAGING_BYTES;
        long roomBytes = Math.max(MIN_CHUNK_BYTES, Long.highestOneBit(stagingBytes / footprint));
        long chunkBytes = wholeUnits(shape, Math.min(wantedBytes, roomBytes));
        long windows = Math.ceilDiv(shape.bytes(), chunksAlong * chunkBytes);
        int windowsForTwo = topology().hosts() > 1 ? 2 : isBySlots(shape) ? 16 : 4;
        long channels = firstSet(forced.channels(), rule.channels(), windows >= windowsForTwo ? 2 : 1);
        return new Choice(algorithm, algorithm.usesCollNet() ? 1 : (int) channels, chunks, chunkBytes, 0);
    }

    // Chunks that are reduced or forwarded should fit in the cache.
    // Chunks that are only moved can be longer, which saves handshakes.
    private long idealChunkBytes(CallShape shape) {
        if (topology().hosts() > 1) {
            return MAX_REMOTE_CHUNK_BYTES;
        }
        Collective collective = shape.collective();
        boolean relays = topology().ranks() > 2
                && (collective == Collective.BROADCAST || collective == Collective.EXCLUSIVE_SCAN);
        if (relays || (collective.reduces() && collective != Collective.EXCLUSIVE_SCAN)) {
            return isBySlots(shape) ? 64 << 10 : 256 << 10;
        }
        return 1 << 20;
    }

    /**
     * Whether the reduction goes through shared-memory slots that the ranks pass back and forth. That leaves little
     * latency for a second channel to hide.
     */
    private boolean isBySlots(CallShape shape) {
        boolean exchanges =
                shape.collective() == Collective.ALL_REDUCE || shape.collective() == Collective.REDUCE_SCATTER;
        // A slot is still in the cache when it comes back only if each rank has a core of its own.
        return exchanges && layout.sharesMemory() && topology().hosts() == 1 && layout.ranksPerCore() == 1;
    }

    private Topology topology() {
        return layout.topology();
    }

    private static long firstSet(long forcedValue, long tunedValue, long fallback) {
        return forcedValue != Settings.AUTO ? forcedValue : tunedValue != Settings.AUTO ? tunedValue : fallback;
    }

    private static long wholeUnits(CallShape shape, long bytes) {
        return Math.max(1, bytes / shape.unitBytes()) * shape.unitBytes();
    }
}
