package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.operation.Failure;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's point-to-point messages. A short one is a single envelope. A long one is announced, and streamed in
 * chunks once a receive has cleared it. Its lanes are its own, so it never meets the collectives.
 */
public final class Mailbox {
    private static final int MAX_ENVELOPES_AT_ONCE = 64;

    private final Connections connections;
    private final Loopback loopback = new Loopback();
    private final SentAhead sentAhead;
    private final Endpoints endpoints;
    private final Dispatcher dispatcher;
    private final PostedReceives posted;
    private final Mistakes mistakes;
    private final boolean unattended;
    private boolean starved;

    /** {@code unattended} means that there is no background thread, so messages move only while the program is inside a call. */
    public Mailbox(Connections connections, Credit.Reporter reporter, Mistakes mistakes, boolean unattended) {
        this.connections = connections;
        this.sentAhead = new SentAhead(connections);
        this.endpoints = new Endpoints(connections, sentAhead, reporter);
        this.dispatcher = new Dispatcher(connections, endpoints, loopback, sentAhead);
        this.posted = dispatcher.posted;
        this.mistakes = mistakes;
        this.unattended = unattended;
    }

    /** If it {@code mayWait}, it is only queued, to go out together with those that follow. */
    public void submit(Send send, boolean mayWait) {
        if (send.peer == Communicator.NO_RANK) {
            send.end(null);
            return;
        }
        try {
            send.begin();
            if (send.isBuffered()) {
                submitBuffered(send);
            } else if (mayWait || send.peer == connections.rank()) {
                post(send);
            } else {
                endpoints.sendOrPost(send);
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

    /** Looks up to so many times for the message of a receive that names its peer, unless there is other work to do. */
    public void lookFor(Receive receive, int looks) {
        Endpoint from = receive.isUnmatched() && receive.peer >= 0 ? endpoints.find(receive.peer) : null;
        if (from != null && from.source != null && endpoints.active.isEmpty() && from.source.awaitHeader(looks)) {
            dispatcher.take(from.source);
        }
    }

    /** Returns whether the receive was still unmatched, and so has ended with this outcome. */
    public boolean cancel(Receive receive, @Nullable Failure outcome) {
        boolean withdrawn = posted.remove(receive);
        if (withdrawn) {
            receive.completion().finish(outcome);
        }
        return withdrawn;
    }

    public boolean isBusy() {
        return !posted.isEmpty()
                || !endpoints.active.isEmpty()
                || !loopback.waiting.isEmpty()
                || sentAhead.isBusy()
                || !dispatcher.landing.waiting.isEmpty();
    }

    /** Whether there is more to do for some peer than to wait for payloads that were sent ahead. */
    public boolean hasActivePeers() {
        return !endpoints.active.isEmpty();
    }

    /** Advances what is pending, and returns whether anything moved. */
    public boolean progress() {
        boolean moved = sentAhead.isBusy() && sentAhead.progress();
        moved |= dispatcher.landNext();
        boolean listens = false;
        starved = false;
        for (Endpoint peer = endpoints.active.first(); peer != null; ) {
            Endpoint next = peer.next();
            moved |= peer.progress();
            listens |= peer.needsEnvelopes();
            starved |= peer.starved;
            if (peer.isIdle()) {
                endpoints.deactivate(peer);
            }
            peer = next;
        }
        for (int taken = 0;
                taken < MAX_ENVELOPES_AT_ONCE && (listens || !posted.isEmpty()) && dispatcher.takeEnvelope();
                taken++) {
            moved = true;
        }
        return moved;
    }

    /** Takes in all envelopes, with or without a receive, so that their senders' FIFOs do not fill. Returns whether there were any. */
    public boolean collect() {
        int taken = 0;
        while (taken < MAX_ENVELOPES_AT_ONCE && dispatcher.takeEnvelope()) {
            taken++;
        }
        return taken > 0;
    }

    /** Whether a send waited for credit when it last made progress. */
    public boolean isStarved() {
        return starved;
    }

    /** The peers that have sends waiting for their credit. */
    public BitSet starvingPeers() {
        BitSet peers = new BitSet();
        endpoints.active.forEach(endpoint -> peers.set(endpoint.peer(), endpoint.starved));
        return peers;
    }

    /** A number that changes whenever one of those peers gives credit, or its budget is raised. */
    public long creditOfStarved() {
        long sum = 0;
        for (Endpoint peer = endpoints.active.first(); peer != null; peer = peer.next()) {
            sum += peer.starved ? peer.credit.limitBytes() : 0;
        }
        return sum;
    }

    public void onCredit(int peer, long receivedBytes) {
        endpoints.of(peer).credit.onReport(receivedBytes);
    }

    /** As {@link Credit#raiseBudget}. */
    public void raiseBudget(int peer, boolean stuck) {
        Credit credit = endpoints.of(peer).credit;
        long budgetBytes = credit.budgetBytes();
        if (credit.raiseBudget(stuck)) {
            mistakes.warnOnce(
                    "budget",
                    "rank " + connections.rank() + " has used up its budget of " + (budgetBytes >> 10)
                            + " KiB of messages that rank " + peer
                            + " has not received, and "
                            + (stuck ? "neither can go on" : "none has been received for a long time")
                            + ". The budget gives way, and they fill that rank's heap; receive messages in the order that they are sent, or post the receives first");
        }
    }

    /** Visits what a caller may be waiting for. */
    public void forEachAwaited(Consumer<? super Message> visitor) {
        Consumer<Message> ifAwaited = message -> {
            if (message.isAwaited()) {
                visitor.accept(message);
            }
        };
        posted.forEach(ifAwaited);
        dispatcher.landing.waiting.forEach(ifAwaited);
        loopback.waiting.forEach(ifAwaited);
        sentAhead.forEachReceive(ifAwaited);
        endpoints.active.forEach(peer -> peer.forEach(ifAwaited));
    }

    /** Fails the unmatched receives whose arena has been closed. */
    public void failOrphans() {
        posted.forEach(message -> {
            if (!message.isMemoryAlive()) {
                message.noteMemoryGone(new MemoryGoneException(null));
                posted.remove((Receive) message);
                message.finish(message.outcome);
            }
        });
    }

    /** Names the messages from a peer, or from any, that no receive has matched; empty if there are none. */
    public String describeUnexpected(int peerOrAny) {
        return dispatcher.unexpected.describe(peerOrAny);
    }

    /** Names the messages that a matched probe has claimed, and nobody has received; empty if there are none. */
    public String describeClaimed() {
        return dispatcher.claimed.describe(Communicator.ANY_SOURCE);
    }

    /** Whether it has dropped a message from this peer that came after it had closed. */
    public boolean hasDroppedFrom(int peer) {
        return dispatcher.latecomers.get(peer);
    }

    /** Whether it has had any traffic with the peer. */
    public boolean knows(int peer) {
        return endpoints.find(peer) != null;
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
     * Fails what callers wait for, and from now on only delivers what was already sent. Returns the peers that may be left
     * waiting for their half of a transfer.
     */
    public BitSet stopAccepting(Failure failure) {
        dispatcher.stopAccepting(failure);
        loopback.close(failure);
        BitSet abandoned = new BitSet();
        for (int peer = 0; peer < connections.ranks(); peer++) {
            Endpoint endpoint = endpoints.find(peer);
            abandoned.set(peer, endpoint != null && endpoint.failAwaited(failure));
        }
        return abandoned;
    }

    /** Drops what is left for a peer that will never receive it. */
    public void giveUpOn(int peer, Failure failure) {
        Endpoint endpoint = endpoints.find(peer);
        if (endpoint != null && !endpoint.isIdle()) {
            endpoint.close(failure);
        }
        sentAhead.dropDepartures(peer);
    }

    /** Fails whatever is pending, and ends the lanes for good. */
    public void close(Failure failure) {
        dispatcher.stopAccepting(failure);
        loopback.close(failure);
        endpoints.close(failure);
        sentAhead.dropDepartures(Communicator.ANY_SOURCE);
        dispatcher.close();
        starved = false;
    }

    private void post(Send send) {
        if (send.peer == connections.rank()) {
            dispatcher.onSendToSelf(send);
        } else {
            endpoints.post(send);
        }
    }

    private void submitBuffered(Send send) {
        Send copy = send.detachedCopy();
        boolean needsHelp = unattended && send.peer != connections.rank();
        copy.ahead = needsHelp && !copy.isEager() && copy.bytes <= SentAhead.MAX_BYTES;
        post(copy);
        if (needsHelp) {
            progress();
            if (endpoints.of(send.peer).owesEnvelopes() || copy.bytes > SentAhead.MAX_BYTES) {
                mistakes.warnOnce(
                        "buffered",
                        send
                                + " is buffered, but MPI allows no background thread, so it goes on only inside this rank's calls of jccl. "
                                + "Do not wait in MPI for its receiver; or ask MPI.InitThread for THREAD_MULTIPLE");
            }
        }
        send.finish(null);
    }
}
