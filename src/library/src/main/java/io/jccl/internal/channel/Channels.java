package io.jccl.internal.channel;

import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.proxy.Workers;
import io.jccl.internal.trace.Tracer;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A communicator's channels, made on first use. The caller runs the first, and workers may run others. */
final class Channels {
    private final Connections connections;
    private final @Nullable Workers workers;
    private final int workerCount;
    private final Tracer.@Nullable Rows trace;
    final Channel first;

    /** Only long calls use these. Index 0 is unused. */
    private Channel[] others = {};

    private LentChannel[] loans = {};

    /** A bit for each channel that a worker was running when last checked. */
    private int lentLanes;

    /** {@code workerCount} includes the thread that drives the queue. */
    Channels(Connections connections, @Nullable Workers workers, int workerCount, Tracer.@Nullable Rows trace) {
        this.connections = connections;
        this.workers = workers;
        this.workerCount = workers == null ? 1 : workerCount;
        this.trace = trace;
        this.first = newChannel(0);
    }

    /** Whether another call may be dealt. */
    boolean areReady() {
        return lentLanes == 0 && !first.hasFault();
    }

    /** Deals a call's windows to the channels. Only one that is {@code alone} goes to workers. */
    void deal(Call call, boolean alone) {
        call.channels = 1;
        first.add(call);
        if (call.compiled.channels > 1) {
            dealToOthers(call, alone);
        }
    }

    /** Returns whether anything moved. */
    boolean progress(int spins) {
        boolean moved = false;
        int busy = 0;
        for (int lane = 1; lane < others.length; lane++) {
            if ((lentLanes & 1 << lane) != 0 && !loans[lane].isLent()) {
                lentLanes &= ~(1 << lane);
                moved = true;
            }
            if ((lentLanes & 1 << lane) == 0 && !others[lane].isEmpty()) {
                busy |= 1 << lane;
            }
        }
        moved |= first.progress(busy == 0 ? spins : 0);
        for (; busy != 0; busy &= busy - 1) {
            moved |= others[Integer.numberOfTrailingZeros(busy)].progress(0);
        }
        return moved;
    }

    /** For the oldest call: whether every channel has finished its share. Throws what one of them met in it. */
    boolean haveFinished(Call call) {
        boolean finished = true;
        for (int lane = 0; lane < call.channels; lane++) {
            Channel channel = lane == 0 ? first : others[lane];
            if ((lentLanes & 1 << lane) != 0) {
                finished = false;
            } else if (channel.finishedSequence() < call.sequence) {
                channel.throwFaultOf(call.sequence);
                finished = false;
            }
        }
        return finished;
    }

    /** The peers that the oldest work is waiting for, as far as can be told while workers run. */
    BitSet awaitedPeers() {
        BitSet peers = first.awaitedPeers();
        for (int lane = 1; lane < others.length; lane++) {
            peers.or(loans[lane].awaitedPeers());
        }
        return peers;
    }

    /** Ends them for good, and returns whether MPI may still touch a call's memory. */
    boolean close() {
        boolean inUse = first.close();
        for (int lane = 1; lane < others.length; lane++) {
            loans[lane].recall();
            inUse |= others[lane].close();
        }
        others = new Channel[0];
        return inUse;
    }

    private void dealToOthers(Call call, boolean alone) {
        long windows = Math.ceilDiv(call.extentCount, call.compiled.windowCount);
        call.channels = Math.clamp(windows, 1, call.compiled.channels);
        for (int lane = 1; lane < call.channels; lane++) {
            if (lane >= others.length) {
                others = Arrays.copyOf(others, lane + 1);
                loans = Arrays.copyOf(loans, lane + 1);
                others[lane] = newChannel(lane);
                loans[lane] = new LentChannel(others[lane]);
            }
            others[lane].add(call);
            if (alone && workers != null && lane % workerCount != 0) {
                lentLanes |= 1 << lane;
                loans[lane].lend(workers, workerCount - 1);
            }
        }
    }

    private Channel newChannel(int lane) {
        return new Channel(connections, lane, trace == null ? null : new ChannelTrace(trace, lane));
    }
}
