package io.jccl.internal.message;

import io.jccl.api.Communicator;
import io.jccl.api.SendMode;
import io.jccl.internal.link.Header;
import io.jccl.internal.link.Inlet;
import io.jccl.internal.link.Links;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.proxy.Chain;
import io.jccl.internal.proxy.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's point-to-point messages. A short one is a single envelope. A long one is offered, and streamed in
 * chunks once a receive has accepted it. Its lanes are its own, so it never meets the collectives.
 */
public final class Mailbox {
    private static final int MOST_ENVELOPES_AT_ONCE = 64;

    private final Links links;
    private final MessageMatcher matcher = new MessageMatcher();
    private final @Nullable Correspondent[] correspondents;
    private final Chain<Correspondent> active = new Chain<>();

    /** Sends to this rank itself that wait for their receive. */
    private final Chain<Message> toSelf = new Chain<>();

    private Inlet @Nullable [] inlets;
    private int nextInlet;
    private boolean accepting = true;

    public Mailbox(Links links) {
        this.links = links;
        this.correspondents = new Correspondent[links.ranks()];
    }

    public void submit(Send send) {
        if (send.peer == Communicator.NO_RANK) {
            send.end(null);
            return;
        }
        try {
            Send posted = send.mode == SendMode.BUFFERED ? send.detachedCopy() : send;
            if (send.peer == links.rank()) {
                sendToSelf(posted);
            } else {
                post(posted);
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
        Arrival claimed = receive.claimed;
        receive.claimed = null;
        if (receive.peer == Communicator.NO_RANK) {
            receive.match(Communicator.NO_RANK, Communicator.ANY_TAG, 0);
            receive.finish(null);
        } else if (claimed != null) {
            deliver(claimed, receive);
        } else {
            Arrival arrival = matcher.find(receive);
            if (arrival == null) {
                matcher.post(receive);
            } else if (offer(arrival, receive)) {
                matcher.take(arrival);
                hand(arrival, receive);
            }
        }
    }

    /** Returns whether the receive was still unmatched, and so has been cancelled. */
    public boolean cancel(Receive receive) {
        boolean withdrawn = matcher.withdraw(receive);
        if (withdrawn) {
            receive.cancel();
        }
        return withdrawn;
    }

    public boolean isBusy() {
        return matcher.hasPosted() || !active.isEmpty() || !toSelf.isEmpty();
    }

    /** Advances what is pending, and returns whether anything moved. */
    public boolean progress() {
        boolean moved = false;
        boolean listens = matcher.hasPosted();
        for (Correspondent peer = active.first(); peer != null; ) {
            Correspondent next = peer.next();
            moved |= peer.progress();
            listens |= peer.needsEnvelopes();
            if (peer.isIdle()) {
                peer.active = false;
                active.remove(peer);
            }
            peer = next;
        }
        return (listens && takeEnvelope()) || moved;
    }

    /** Takes in what has come, wanted or not, so that its senders are not held up. Returns whether any had. */
    public boolean collect() {
        int taken = 0;
        while (taken < MOST_ENVELOPES_AT_ONCE && takeEnvelope()) {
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
        toSelf.forEach(ifAwaited);
        active.forEach(peer -> peer.forEach(ifAwaited));
    }

    /** Fails the unmatched receives whose arena has been closed. */
    public void failOrphans() {
        matcher.forEachPosted(message -> {
            if (!message.isMemoryAlive()) {
                matcher.withdraw((Receive) message);
                message.noteMemoryGone(new MemoryGoneException(null));
                message.finish(message.outcome);
            }
        });
    }

    /** Whether it waits for nothing but a match, which no peer has promised. */
    public static boolean isUnmatched(Message message) {
        return message instanceof Receive receive && receive.posted;
    }

    public long envelopesQueuedFor(int peer) {
        Correspondent correspondent = correspondents[peer];
        return correspondent == null ? 0 : correspondent.envelopesQueued;
    }

    public long envelopesReceivedFrom(int peer) {
        Correspondent correspondent = correspondents[peer];
        return correspondent == null ? 0 : correspondent.envelopesReceived;
    }

    /**
     * Fails what callers wait for, and from now on only delivers what was already sent. Returns the peers that may be
     * left waiting for their half of a transfer.
     */
    public BitSet stopAccepting(Failure failure) {
        accepting = false;
        toSelf.drain(send -> ((Send) send).end(failure));
        int dropped = matcher.clear(failure);
        if (dropped > 0) {
            Log.debug("rank " + links.rank() + " closed a communicator with " + dropped + " messages not received");
        }
        BitSet abandoned = new BitSet();
        for (int peer = 0; peer < correspondents.length; peer++) {
            Correspondent correspondent = correspondents[peer];
            abandoned.set(peer, correspondent != null && correspondent.failAwaited(failure));
        }
        return abandoned;
    }

    /** Drops what is left for a peer that will never receive it, and returns whether there was any. */
    public boolean giveUpOn(int peer, Failure failure) {
        Correspondent correspondent = correspondents[peer];
        if (correspondent == null || correspondent.isIdle()) {
            return false;
        }
        correspondent.close(failure);
        return true;
    }

    /** Fails whatever is pending, and ends the lanes for good. */
    public void close(Failure failure) {
        accepting = false;
        toSelf.drain(send -> ((Send) send).end(failure));
        matcher.clear(failure);
        active.drain(peer -> peer.active = false);
        for (Correspondent correspondent : correspondents) {
            if (correspondent != null) {
                correspondent.close(failure);
            }
        }
        for (Inlet inlet : inlets == null ? new Inlet[0] : inlets) {
            inlet.close();
        }
        inlets = new Inlet[0];
    }

    private void post(Message message) {
        Correspondent peer = correspondent(message.peer);
        peer.post(message);
        if (!peer.active) {
            peer.active = true;
            active.add(peer);
        }
    }

    private void sendToSelf(Send send) {
        Arrival arrival = matcher.newArrival();
        arrival.describe(send.isEager() ? Envelope.EAGER : Envelope.OFFER, send.peer, send.tag, send.bytes, 0);
        if (send.isEager()) {
            arrival.keepPayload(send.region, 0);
            send.end(null);
        } else {
            arrival.ownSend = send;
            toSelf.add(send);
        }
        arrive(arrival, matcher.takePosted(arrival.source, arrival.tag));
    }

    // Inlets take turns, so that one busy sender cannot starve a wildcard receive of the others.
    private boolean takeEnvelope() {
        Inlet[] all = inlets == null ? openInlets() : inlets;
        for (int tried = 0; tried < all.length; tried++) {
            Inlet inlet = all[nextInlet];
            nextInlet = nextInlet + 1 == all.length ? 0 : nextInlet + 1;
            Header header = inlet.header();
            if (header != null
                    && inlet.poll(
                            Envelope.kind(header) == Envelope.EAGER ? (int) Envelope.bytes(header) : 0,
                            Inlet.NOWHERE)) {
                open(header, inlet.pieceAddress());
                inlet.release();
                return true;
            }
        }
        return false;
    }

    private void open(Header header, long payload) {
        Envelope kind = Envelope.kind(header);
        int source = Envelope.source(header);
        int tag = Envelope.tag(header);
        long bytes = Envelope.bytes(header);
        correspondent(source).envelopesReceived++;
        if (kind == Envelope.ACCEPT) {
            correspondent(source).accepted(Envelope.id(header), bytes);
        }
        if (kind == Envelope.ACCEPT || kind == Envelope.VOID || !accepting) {
            return;
        }
        Receive receive = matcher.takePosted(source, tag);
        if (kind == Envelope.EAGER && receive != null && receive.purpose == Receive.Purpose.RECEIVE) {
            receive.match(source, tag, bytes);
            receive.store(Region.ADDRESSES, payload, 0, bytes);
            receive.finish(receive.outcome);
            return;
        }
        Arrival arrival = matcher.newArrival();
        arrival.describe(kind, source, tag, bytes, Envelope.id(header));
        if (kind == Envelope.EAGER) {
            arrival.keepPayload(Region.ADDRESSES, payload);
        }
        arrive(arrival, receive);
    }

    private void arrive(Arrival arrival, @Nullable Receive firstMatch) {
        for (Receive receive = firstMatch; receive != null; receive = matcher.takePosted(arrival.source, arrival.tag)) {
            if (offer(arrival, receive)) {
                hand(arrival, receive);
                return;
            }
        }
        matcher.queue(arrival);
    }

    /** Returns whether the receive takes the message. A plain probe only looks at it. */
    private static boolean offer(Arrival arrival, Receive receive) {
        if (receive.purpose != Receive.Purpose.PROBE) {
            return true;
        }
        receive.match(arrival.source, arrival.tag, arrival.bytes);
        receive.finish(null);
        return false;
    }

    private void hand(Arrival arrival, Receive receive) {
        if (receive.purpose == Receive.Purpose.CLAIM) {
            receive.match(arrival.source, arrival.tag, arrival.bytes);
            receive.claimed = arrival;
            receive.finish(null);
        } else {
            deliver(arrival, receive);
        }
    }

    private void deliver(Arrival arrival, Receive receive) {
        receive.match(arrival.source, arrival.tag, arrival.bytes);
        Send ownSend = arrival.ownSend;
        if (ownSend != null) {
            receive.store(ownSend.region, 0, 0, arrival.bytes);
            toSelf.remove(ownSend);
            ownSend.end(ownSend.isMemoryAlive() ? null : receive.outcome);
            receive.finish(receive.outcome);
        } else if (arrival.kind == Envelope.EAGER) {
            receive.store(arrival.payload, 0, 0, arrival.bytes);
            receive.finish(receive.outcome);
        } else {
            receive.id = arrival.id;
            receive.guarded = arrival.kind == Envelope.GUARDED_OFFER;
            post(receive);
        }
        matcher.recycle(arrival);
    }

    private Correspondent correspondent(int peer) {
        Correspondent correspondent = correspondents[peer];
        if (correspondent == null) {
            correspondent = new Correspondent(links, peer);
            correspondents[peer] = correspondent;
        }
        return correspondent;
    }

    private Inlet[] openInlets() {
        List<Inlet> opened = new ArrayList<>();
        for (int peer = 0; peer < links.ranks(); peer++) {
            if (peer != links.rank() && links.isNear(peer)) {
                opened.add(links.inlet(peer, Links.NEAR_ENVELOPE_LANE));
            }
        }
        if (opened.size() < links.ranks() - 1) {
            opened.add(links.farEnvelopes());
        }
        inlets = opened.toArray(new Inlet[0]);
        return inlets;
    }
}
