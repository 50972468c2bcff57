package io.jccl.internal.channel;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.mesh.Connections;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A channel's connections, by peer, and the list of those that hold messages that have not left. */
final class PeerTable {
    private final Connections connections;
    private final int lane;
    private final @Nullable PeerConnection[] byPeer;
    private final IntrusiveList<PeerConnection> holding = new IntrusiveList<>();

    private @Nullable CollNetStep collNet;

    PeerTable(Connections connections, int lane) {
        this.connections = connections;
        this.lane = lane;
        this.byPeer = new PeerConnection[connections.ranks()];
    }

    PeerConnection get(int peer) {
        PeerConnection connection = byPeer[peer];
        return connection != null ? connection : add(peer);
    }

    /** Only the first channel has it. */
    CollNetStep collNet() {
        if (collNet == null) {
            collNet = new CollNetStep(connections.collNet());
        }
        return collNet;
    }

    /** Adds the ranks that a step of CollNet waits for. */
    void addCollNetPeers(BitSet peers) {
        peers.or(connections.collNetPeers());
    }

    void noteHolding(PeerConnection peer) {
        if (!peer.holdsMessages) {
            peer.holdsMessages = true;
            holding.add(peer);
        }
    }

    boolean holdsMessages() {
        return !holding.isEmpty();
    }

    /** Sends off all packets, and returns the sequence number of the oldest call with a message that has not left. */
    long flush() {
        for (PeerConnection peer = holding.first(); peer != null; peer = peer.next()) {
            peer.send().flush();
        }
        long oldest = SendConnection.ALL_SENT;
        for (PeerConnection peer = holding.first(); peer != null; ) {
            PeerConnection next = peer.next();
            long unsent = peer.send().oldestUnsent();
            if (unsent == SendConnection.ALL_SENT) {
                peer.holdsMessages = false;
                holding.remove(peer);
            }
            oldest = Math.min(oldest, unsent);
            peer = next;
        }
        return oldest;
    }

    /** Adds the peers that have not taken their messages. */
    void addHolding(BitSet peers) {
        for (PeerConnection peer = holding.first(); peer != null; peer = peer.next()) {
            peers.set(peer.peer());
        }
    }

    /** Returns whether MPI may still touch a call's memory. */
    boolean close() {
        boolean inUse = collNet != null && collNet.close();
        collNet = null;
        if (inUse) {
            connections.leftovers().keepAllForGood();
        }
        if (lane == 0) {
            connections.closeCollNet();
        }
        for (PeerConnection peer : byPeer) {
            inUse |= peer != null && peer.close();
        }
        return inUse;
    }

    private PeerConnection add(int peer) {
        PeerConnection connection = new PeerConnection(connections, peer, lane);
        byPeer[peer] = connection;
        return connection;
    }
}
