package io.jccl.internal.channel;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Workers;
import io.jccl.internal.trace.Tracer;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's collectives in call order. One runs at a time, spread over its channels; the rest wait here, and
 * hold no staging.
 */
public final class CallQueue {
    private final Connections connections;
    private final @Nullable Workers workers;
    private final int workerCount;
    private final Tracer.@Nullable Rows trace;
    private final Runnable beforeLargeCallEnds;
    private final IntrusiveList<Call> waiting = new IntrusiveList<>();
    private final CallLog log = new CallLog();
    private ChannelJob[] jobs = {};
    private @Nullable Call running;
    private int unfinishedChannels;
    private long tracedStartNanos;
    private long finishedRuns;

    /** {@code workerCount} includes the thread that drives this queue. */
    public CallQueue(
            Connections connections,
            @Nullable Workers workers,
            int workerCount,
            Tracer.@Nullable Rows trace,
            Runnable beforeLargeCallEnds) {
        this.trace = trace;
        this.connections = connections;
        this.workers = workers;
        this.workerCount = workers == null ? 1 : workerCount;
        this.beforeLargeCallEnds = beforeLargeCallEnds;
    }

    public void submit(Call call) {
        if (running == null) {
            begin(call);
        } else {
            waiting.add(call);
        }
    }

    public boolean isBusy() {
        return running != null;
    }

    /** Returns whether anything moved. What it throws is the running call's failure. */
    public boolean progress(int spins) {
        Call call = running;
        if (call == null) {
            return false;
        }
        boolean moved = false;
        for (int rest = unfinishedChannels; rest != 0; rest &= rest - 1) {
            int lane = Integer.numberOfTrailingZeros(rest);
            Progress progress = jobs[lane].progress(unfinishedChannels == 1 ? spins : 0);
            moved |= progress != Progress.IDLE;
            if (progress == Progress.DONE) {
                unfinishedChannels &= ~(1 << lane);
            }
        }
        if (unfinishedChannels == 0) {
            finish(call);
        }
        return moved;
    }

    public @Nullable Call running() {
        return running;
    }

    public CallLog log() {
        return log;
    }

    /** The place in call order of the running call, or else of the last one. */
    public long currentRun() {
        return log.runs();
    }

    /** The running call, such as {@code collective 3, barrier()}. */
    public String describeCurrent() {
        CallLog.Entry call = requireNonNull(log.entry(currentRun()));
        return "collective " + call.number() + ", "
                + Signature.describe(call.signature(), call.count(), connections.ranks());
    }

    public long finishedRuns() {
        return finishedRuns;
    }

    /** The peers that the running call is waiting for, as far as can be told while workers run. */
    public BitSet awaitedPeers() {
        BitSet peers = new BitSet();
        for (ChannelJob job : jobs) {
            job.channel.addAwaitedPeers(peers);
        }
        return peers;
    }

    /** Fails whatever is pending, and ends the channels for good. */
    public void close(Failure failure) {
        boolean inUse = false;
        for (ChannelJob job : jobs) {
            job.recall();
            inUse |= job.channel.close();
        }
        jobs = new ChannelJob[0];
        if (running != null) {
            if (inUse) {
                Staging.keepForever(running);
            }
            running.finish(inUse ? failure.withBufferInUse() : failure);
            running = null;
        }
        waiting.drain(call -> call.finish(failure));
    }

    private void begin(Call call) {
        CompiledCall compiled = call.compiled();
        running = call;
        if (trace != null) {
            tracedStartNanos = System.nanoTime();
        }
        call.stamp = log.begin(compiled.signature(), compiled.count(), call.detail());
        if (jobs.length < compiled.channels()) {
            addChannels(compiled.channels());
        }
        for (int lane = 0; lane < compiled.channels() && jobs[lane].begin(call); lane++) {
            unfinishedChannels |= 1 << lane;
            if (lane > 0 && workers != null && lane % workerCount != 0) {
                jobs[lane].lend(workers, workerCount - 1);
            }
        }
    }

    private void finish(Call call) {
        if (call.extentCount > Connections.MAX_COPIED_COUNT) {
            beforeLargeCallEnds.run();
        }
        running = null;
        if (trace != null) {
            ChannelTrace.record(trace, tracedStartNanos, call, log.number(), connections.ranks());
        }
        finishedRuns++;
        call.unbind();
        call.finish(null);
        Call next = waiting.first();
        if (next != null) {
            waiting.remove(next);
            begin(next);
        }
    }

    private void addChannels(int channels) {
        int known = jobs.length;
        jobs = Arrays.copyOf(jobs, channels);
        for (int lane = known; lane < channels; lane++) {
            jobs[lane] = new ChannelJob(
                    new Channel(connections, lane), trace == null ? null : new ChannelTrace(trace, lane));
        }
    }
}
