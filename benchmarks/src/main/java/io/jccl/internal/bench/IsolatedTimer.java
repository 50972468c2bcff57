package io.jccl.internal.bench;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bench.Rig.Entry;
import io.jccl.internal.bootstrap.Bootstrap;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Times single calls on an idle network, from an instant at which all ranks start until the last has finished. The network's
 * limit holds only for such a call: calls back to back overlap, and a root may return before its data has left.
 */
final class IsolatedTimer {
    private static final int MIN_TRIES = 2;
    private static final int MAX_TRIES = 9;
    private static final double TRIES_NANOS = 1.2e9;
    private static final long MAX_LEAD_NANOS = 200_000_000;

    /** A sleep ends up to this late, which matters only where a hop is shorter. */
    private static final long OVERSLEEP_NANOS = 200_000;

    /** @param share the limit over jccl's time */
    record Figures(
            double limitUs,
            double timeUs,
            double share,
            @JsonIgnore @Nullable Double mpiTimeUs) {}

    private final Communicator world;
    private final CaseLimit limit;
    private final int callsPerIteration;
    private final long delayNanos;

    /** How far ahead the start is set, so that word of it reaches every rank in time. It grows if one was late. */
    private long leadNanos;

    IsolatedTimer(Communicator world, Link link, int callsPerIteration) {
        this.world = world;
        this.limit = new CaseLimit(link.toFabric(), Bootstrap.layoutOf(world).topology());
        this.callsPerIteration = callsPerIteration;
        this.delayNanos = (long) (link.delayUs() * 1e3);
        this.leadNanos = 8 * delayNanos + 10_000;
    }

    double limitNanos(BenchCase row) {
        return limit.nanos(row, callsPerIteration);
    }

    /** Each side's best time counts, since noise only adds. Null for a test that has no limit. */
    @Nullable
    Figures measure(BenchCase row, List<Entry> entries) {
        double limitNanos = limitNanos(row);
        if (Double.isNaN(limitNanos)) {
            return null;
        }
        CommonClock clock = CommonClock.synchronize(world, Crowding.machine());
        double[] bestNanos = new double[entries.size()];
        Arrays.fill(bestNanos, Double.POSITIVE_INFINITY);
        long spentNanos = 0;
        for (int tries = 0; tries < MIN_TRIES || (tries < MAX_TRIES && spentNanos < TRIES_NANOS); tries++) {
            for (int side = 0; side < bestNanos.length; side++) {
                long nanos = time(entries.get(side).iteration(), clock);
                bestNanos[side] = Math.min(bestNanos[side], (double) nanos);
                spentNanos += nanos;
            }
        }
        return new Figures(
                limitNanos / 1e3,
                bestNanos[0] / 1e3,
                limitNanos / bestNanos[0],
                bestNanos.length > 1 ? bestNanos[1] / 1e3 : null);
    }

    private long time(Runnable call, CommonClock clock) {
        long spinNanos = Math.max(0, OVERSLEEP_NANOS - delayNanos);
        long startNanos = world.allReduce(clock.nanos() + leadNanos, ReduceOp.MAX);
        boolean late = clock.nanos() > startNanos;
        clock.waitUntil(startNanos, spinNanos);
        call.run();
        long endNanos = clock.nanos();
        // Ranks that finish early must keep their next messages off the links.
        clock.waitUntil(endNanos + 3 * delayNanos, spinNanos);
        long[] latest = {endNanos - startNanos, late ? 1 : 0};
        world.allReduce(Span.of(latest), ReduceOp.MAX);
        if (latest[1] == 1 && leadNanos < MAX_LEAD_NANOS) {
            leadNanos += leadNanos / 2;
        }
        return Math.max(1, latest[0]);
    }
}
