package io.jccl.internal.channel;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.connection.net.Leftovers;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A FIFO of work, with connections and staging of its own. All of the work in it is under way at once, and ends in
 * order.
 *
 * <p>Of a call's n channels, channel k takes windows k, k + n and so on. Channels share nothing, so it makes no
 * difference to the result whether they take turns or run side by side.
 */
final class Channel {
    private static final long NO_FAULT = Long.MAX_VALUE;

    private final int lane;
    private final PeerTable peers;
    private final Executor executor;
    private final Leftovers leftovers;
    private final @Nullable ChannelTrace trace;

    /** A ring that goes back to index 0 whenever it is empty, so that calls made one at a time all reuse one cached {@link Work}. */
    private final @Nullable Work[] fifo = new Work[CallQueue.MAX_IN_FLIGHT];

    private final Work firstWork = new Work();

    private int head;
    private int tail;
    private long finishedSequence;

    /** What a call threw. It and the later calls stop, but the earlier ones finish first, so that the failure is reported in call order. */
    private @Nullable Throwable fault;

    private long faultSequence = NO_FAULT;

    Channel(Connections connections, int lane, @Nullable ChannelTrace trace) {
        this.lane = lane;
        this.peers = new PeerTable(connections, lane);
        this.executor = new Executor(peers);
        this.trace = trace;
        this.leftovers = connections.leftovers();
        fifo[0] = firstWork;
    }

    boolean isEmpty() {
        return head == tail;
    }

    /** The sequence number of the last call of which it has finished its share. */
    long finishedSequence() {
        return finishedSequence;
    }

    /** For an empty channel. Returns whether the call got to its end; otherwise it goes on in the FIFO. */
    boolean runOrAdd(Call call, int spins) {
        Work work = firstWork;
        work.begin(call, 0);
        executor.connectionsInUse = 0;
        executor.followed = false;
        executor.spins = spins;
        advance(work, call);
        if (work.executed && flush(call.sequence) == SendConnection.ALL_SENT) {
            work.window.rest();
            return true;
        }
        work.call = call;
        tail = 1;
        return false;
    }

    void add(Call call) {
        Work work = fifo[tail & (fifo.length - 1)];
        if (work == null) {
            work = new Work();
            fifo[tail & (fifo.length - 1)] = work;
        }
        work.begin(call, lane);
        work.call = call;
        if (trace != null && isEmpty()) {
            trace.begin();
        }
        tail++;
    }

    /** Returns whether anything moved. {@code spins} is as for {@link Executor#spins}. */
    boolean progress(int spins) {
        if (trace == null) {
            return advanceAll(spins);
        }
        long startNanos = System.nanoTime();
        boolean moved = advanceAll(0);
        trace.afterProgress(startNanos, moved, awaitedPeers());
        return moved;
    }

    /** Throws what the call with this sequence number threw, if it did. */
    void throwFaultOf(long sequence) {
        if (faultSequence == sequence) {
            if (fault instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(fault);
        }
    }

    boolean hasFault() {
        return faultSequence != NO_FAULT;
    }

    /** The peers that its oldest work is waiting for. */
    BitSet awaitedPeers() {
        BitSet awaited = new BitSet();
        Work work = fifo[head & (fifo.length - 1)];
        Call call = work == null ? null : work.call;
        if (work != null && call != null) {
            Instruction[] program = call.compiled.instructions;
            int counter = work.programCounter;
            for (int at = counter; !work.executed && at < program.length && at < program[counter].roundEnd; at++) {
                if (!work.doneAhead.get(at) && program[at].peer >= 0) {
                    awaited.set(program[at].peer);
                } else if (!work.doneAhead.get(at) && program[at].connectionBit != 0) {
                    peers.addCollNetPeers(awaited);
                }
            }
            if (awaited.isEmpty()) {
                peers.addHolding(awaited);
            }
        }
        return awaited;
    }

    /** Ends the channel for good, and returns whether MPI may still touch a call's memory. */
    boolean close() {
        boolean inUse = peers.close();
        for (Work work : fifo) {
            if (work != null) {
                if (inUse) {
                    work.window.abandon(leftovers);
                }
                work.window.release();
            }
        }
        executor.close();
        return inUse;
    }

    private boolean advanceAll(int spins) {
        boolean moved = false;
        executor.connectionsInUse = 0;
        executor.spins = head + 1 == tail ? spins : 0;
        for (int place = head; place != tail; place++) {
            Work work = workAt(place);
            Call call = requireNonNull(work.call);
            if (!work.executed && call.sequence < faultSequence) {
                executor.followed = place + 1 != tail;
                moved |= work.mayGoOn(call, executor.connectionsInUse) && advance(work, call);
                executor.connectionsInUse |= work.connectionsNeeded(call);
            }
        }
        long oldestUnsent = head == tail ? SendConnection.ALL_SENT : flush(requireNonNull(workAt(head).call).sequence);
        while (head != tail && finishOldest(oldestUnsent)) {
            moved = true;
        }
        return moved;
    }

    private boolean advance(Work work, Call call) {
        try {
            return executor.advance(work, call);
        } catch (RuntimeException | Error thrown) {
            fault = thrown;
            faultSequence = call.sequence;
            return false;
        }
    }

    /** As {@link PeerTable#flush}. If MPI fails, that is blamed on the oldest call. */
    private long flush(long oldestSequence) {
        try {
            return peers.holdsMessages() ? peers.flush() : SendConnection.ALL_SENT;
        } catch (RuntimeException | Error thrown) {
            fault = oldestSequence < faultSequence ? thrown : fault;
            faultSequence = Math.min(faultSequence, oldestSequence);
            return oldestSequence;
        }
    }

    private boolean finishOldest(long oldestUnsent) {
        Work work = workAt(head);
        Call call = requireNonNull(work.call);
        if (!work.executed || call.sequence >= Math.min(oldestUnsent, faultSequence)) {
            return false;
        }
        if (trace != null) {
            trace.finished(call);
        }
        finishedSequence = call.sequence;
        work.window.rest();
        work.call = null;
        if (++head == tail) {
            head = 0;
            tail = 0;
        }
        return true;
    }

    private Work workAt(int place) {
        return requireNonNull(fifo[place & (fifo.length - 1)]);
    }
}
