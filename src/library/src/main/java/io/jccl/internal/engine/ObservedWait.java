package io.jccl.internal.engine;

import io.jccl.api.Communicator;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.profile.FlightRecording;
import io.jccl.internal.profile.Row;
import org.jspecify.annotations.Nullable;

/** A wait that the profile or the Flight Recorder wants to know of. While nothing moves, it finds out which peer is late. */
final class ObservedWait implements Awaited {
    private Engine engine;
    private final Awaited awaited;
    private final FlightRecording.@Nullable Wait event;
    private final long startNanos = System.nanoTime();

    /** What it waited for at the last look, and that operation's peer as a rank of the communicator. */
    private Operation<?> operation;

    private int peer = Row.NO_PEER;
    private long nextLookNanos = startNanos;
    private long countedNanos = startNanos;

    /** The idle time since the peer last changed, and the peer with the longest such stretch. */
    private long idleNanos;

    private long longestIdleNanos = -1;
    private int latestPeer = Row.NO_PEER;

    private ObservedWait(Engine engine, Awaited awaited, Operation<?> operation, FlightRecording.@Nullable Wait event) {
        this.engine = engine;
        this.awaited = awaited;
        this.operation = operation;
        this.event = event;
    }

    /** Waits as the proxy does, and observes the wait if anyone wants that. */
    static boolean await(Engine engine, Awaited awaited, long limitNanos) {
        Operation<?> operation = awaited.unfinishedOperation();
        FlightRecording.Wait event = operation == null ? null : FlightRecording.beginWait();
        if (operation == null || (event == null && operation.profileRow == null)) {
            return engine.proxy().await(engine, awaited, limitNanos);
        }
        ObservedWait wait = new ObservedWait(engine, awaited, operation, event);
        try {
            return engine.proxy().await(engine, wait, limitNanos);
        } finally {
            wait.end();
        }
    }

    /** Polls once for a request's {@code test()}. */
    static void poll(PendingRequest request) {
        ObservedWait wait = new ObservedWait(request.engine(), request, request.operation(), null);
        if (!request.pollOnce()) {
            wait.onIdle(wait.startNanos);
        }
        wait.end();
    }

    @Override
    public boolean isDone() {
        return awaited.isDone();
    }

    @Override
    public void setWaiter(@Nullable Thread thread) {
        awaited.setWaiter(thread);
    }

    @Override
    public boolean isInterruptible() {
        return awaited.isInterruptible();
    }

    @Override
    public void onIdle(long idleSinceNanos) {
        long nowNanos = System.nanoTime();
        idleNanos += Math.min(nowNanos - idleSinceNanos, nowNanos - countedNanos);
        countedNanos = nowNanos;
        if (nowNanos - nextLookNanos >= 0 && !(awaited instanceof Requests.AnyOf)) {
            nextLookNanos = nowNanos + Durations.LATE_PEER_LOOK_NANOS;
            look();
        }
    }

    private void look() {
        Operation<?> unfinished = awaited.unfinishedOperation();
        int late = unfinished == null ? Row.NO_PEER : engine.awaitedPeer(unfinished, peer);
        if (unfinished != null && late >= 0 && late != peer) {
            // The time before the first look goes to the first peer that is found.
            if (peer != Row.NO_PEER) {
                endStretch();
            }
            operation = unfinished;
            peer = late;
        }
    }

    private void endStretch() {
        int rankInJob = peer == Row.NO_PEER ? Row.NO_PEER : engine.rankInJob(peer);
        if (operation.profileRow != null) {
            operation.profileRow.addIdle(rankInJob, idleNanos);
        }
        if (idleNanos > longestIdleNanos) {
            longestIdleNanos = idleNanos;
            latestPeer = rankInJob;
        }
        idleNanos = 0;
    }

    private void end() {
        // A wait for any request, or for any rank, was for the one that ended it.
        if (awaited instanceof Requests.AnyOf any) {
            engine = any.finished().engine();
            operation = any.finished().operation();
        }
        if (peer == Row.NO_PEER && operation instanceof Message message && message.peer() != Communicator.ANY_SOURCE) {
            peer = Math.max(Row.NO_PEER, message.peer());
        }
        endStretch();
        if (operation.profileRow != null) {
            operation.profileRow.addWait(System.nanoTime() - startNanos);
        }
        if (event != null && event.isOverThreshold()) {
            event.record(CallNames.of(operation), operation.label.text(), engine.rankInJob(engine.rank()), latestPeer);
        }
    }
}
