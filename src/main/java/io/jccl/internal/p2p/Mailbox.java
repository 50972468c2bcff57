package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.api.SendMode;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.operation.Failure;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * One communicator's point-to-point messages. A short one is a single envelope. A long one is announced, and streamed in
 * chunks once a receive has cleared it. Its lanes are its own, so it never meets the collectives.
 */
public final class Mailbox {
    private static final int MAX_ENVELOPES_AT_ONCE = 64;

    private final Connections connections;
    private final MessageMatcher matcher = new MessageMatcher();
    private final Loopback loopback = new Loopback();
    private final Endpoints endpoints;
    private final Dispatcher dispatcher;

    public Mailbox(Connections connections) {
        this.connections = connections;
        this.endpoints = new Endpoints(connections);
        this.dispatcher = new Dispatcher(connections, matcher, endpoints, loopback);
    }

    public void submit(Send send) {
        if (send.peer == Communicator.NO_RANK) {
            send.end(null);
            return;
        }
        try {
            Send posted = send.mode == SendMode.BUFFERED ? send.detachedCopy() : send;
            if (send.peer == connections.rank()) {
                dispatcher.onSendToSelf(posted);
            } else {
                endpoints.post(posted);
            }
            if (posted.mode == SendMode.BUFFERED && !posted.equals(send)) {
                send.finish(null);
            }
        } catch (MemoryGoneException gone) {
            send.noteMemoryGone(gone);
            send.finish(send.outcome);
        }
    }

    public void submit(Receive receive) {
        if (receive.peer == Communicator.NO_RANK) {
            receive.match(Communicator.NO_RANK, Communicator.ANY_TAG, 0);
            receive.finish(null);
        } else {
            dispatcher.onReceive(receive);
        }
    }

    /** Returns whether the receive was still unmatched, and so has been cancelled. */
    public boolean cancel(Receive receive) {
        boolean withdrawn = matcher.withdraw(receive);
        if (withdrawn) {
            receive.finish(null);
        }
        return withdrawn;
    }

    public boolean isBusy() {
        return matcher.hasPosted() || !endpoints.active.isEmpty() || !loopback.waiting.isEmpty();
    }

    /** Advances what is pending, and returns whether anything moved. */
    @OutOfLine
    public boolean progress() {
        boolean moved = false;
        boolean listens = false;
        for (Endpoint peer = endpoints.active.first(); peer != null; ) {
            Endpoint next = peer.next();
            moved |= peer.progress();
            listens |= peer.needsEnvelopes();
            if (peer.isIdle()) {
                endpoints.deactivate(peer);
            }
            peer = next;
        }
        for (int taken = 0;
                taken < MAX_ENVELOPES_AT_ONCE && (listens || matcher.hasPosted()) && dispatcher.takeEnvelope();
                taken++) {
            moved = true;
        }
        return moved;
    }

    /** Takes in what has come, wanted or not, so that its senders are not held up. Returns whether any had. */
    public boolean collect() {
        int taken = 0;
        while (taken < MAX_ENVELOPES_AT_ONCE && dispatcher.takeEnvelope()) {
            taken++;
        }
        return taken > 0;
    }

    /** Visits what a caller may be waiting for. */
    public void forEachAwaited(Consumer<Message> visitor) {
        Consumer<Message> ifAwaited = message -> {
            if (message.isAwaited()) {
                visitor.accept(message);
            }
        };
        matcher.forEachPosted(ifAwaited);
        loopback.waiting.forEach(ifAwaited);
        endpoints.active.forEach(peer -> peer.forEach(ifAwaited));
    }

    /** Fails the unmatched receives whose arena has been closed. */
    public void failOrphans() {
        for (Message message = matcher.firstPosted(); message != null; ) {
            Message next = message.next();
            if (!message.isMemoryAlive()) {
                matcher.withdraw((Receive) message);
                message.noteMemoryGone(new MemoryGoneException(null));
                message.finish(message.outcome);
            }
            message = next;
        }
    }

    /** Whether it waits for nothing but a match, which no peer has promised. */
    public static boolean isUnmatched(Message message) {
        return message instanceof Receive receive && receive.posted;
    }

    public long envelopesQueuedFor(int peer) {
        Endpoint endpoint = endpoints.find(peer);
        return endpoint == null ? 0 : endpoint.envelopesQueued;
    }

    public long envelopesReceivedFrom(int peer) {
        Endpoint endpoint = endpoints.find(peer);
        return endpoint == null ? 0 : endpoint.envelopesReceived;
    }

    /**
     * Fails what callers wait for, and from now on only delivers what was already sent. Returns the peers that may be
     * left waiting for their half of a transfer.
     */
    public BitSet stopAccepting(Failure failure) {
        dispatcher.stopAccepting();
        loopback.close(failure);
        int dropped = matcher.clear(failure);
        if (dropped > 0) {
            Log.debug(
                    "rank " + connections.rank() + " closed a communicator with " + dropped + " messages not received");
        }
        BitSet abandoned = new BitSet();
        for (int peer = 0; peer < connections.ranks(); peer++) {
            Endpoint endpoint = endpoints.find(peer);
            abandoned.set(peer, endpoint != null && endpoint.failAwaited(failure));
        }
        return abandoned;
    }

    /** Drops what is left for a peer that will never receive it, and returns whether there was any. */
    public boolean giveUpOn(int peer, Failure failure) {
        Endpoint endpoint = endpoints.find(peer);
        if (endpoint == null || endpoint.isIdle()) {
            return false;
        }
        endpoint.close(failure);
        return true;
    }

    /** Fails whatever is pending, and ends the lanes for good. */
    @OutOfLine
    public void close(Failure failure) {
        loopback.close(failure);
        matcher.clear(failure);
        endpoints.close(failure);
        dispatcher.close();
    }
}
