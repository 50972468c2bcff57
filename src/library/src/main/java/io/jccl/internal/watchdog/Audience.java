package io.jccl.internal.watchdog;

import io.jccl.internal.connection.mesh.Connections;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * The peers to which a rank reports trouble and its own closing. In a small communicator that is every peer. In a large
 * one it is O(log ranks) neighbours, which forward failures, and any peer that has asked because it waits for this
 * rank.
 */
final class Audience {
    private static final int MAX_RANKS_TOLD_DIRECTLY = 16;

    /** Whether the communicator is so large that only some ranks are neighbours. */
    final boolean sparse;

    /**
     * Every peer, or if {@link #sparse} those whose distance in either direction is a power of two. The relation is
     * mutual.
     */
    final BitSet neighbours = new BitSet();

    private final BitSet members = new BitSet();

    /** The latest report of each kind, which is replayed to peers that join later. */
    private final Map<ControlMessage.Kind, IntFunction<ControlMessage>> latestByKind = new LinkedHashMap<>();

    private final Connections connections;
    private final ControlPlane controlPlane;

    Audience(Connections connections, ControlPlane controlPlane) {
        this.connections = connections;
        this.controlPlane = controlPlane;
        int ranks = connections.ranks();
        sparse = controlPlane.listensAfterClose && ranks > MAX_RANKS_TOLD_DIRECTLY;
        for (int distance = 1; distance < ranks; distance += sparse ? distance : 1) {
            neighbours.set((connections.rank() + distance) % ranks);
            neighbours.set((connections.rank() + ranks - distance) % ranks);
        }
        members.or(neighbours);
    }

    /** Adds a peer, and sends it the reports that it has missed. */
    void add(int peer) {
        if (peer != connections.rank() && !members.get(peer)) {
            members.set(peer);
            latestByKind.values().forEach(messageFor -> tell(peer, messageFor.apply(peer)));
        }
    }

    void tell(int peer, ControlMessage message) {
        controlPlane.send(connections.address(peer), message);
    }

    /**
     * Sends to every member. Peers that are {@code gone} get only the final goodbye, which they need to free their
     * resources and to find messages that they never received.
     */
    void tellAll(ControlMessage.Kind kind, IntFunction<ControlMessage> messageFor, BitSet gone) {
        if (sparse && kind != ControlMessage.Kind.WAITING) {
            latestByKind.put(kind, messageFor);
        }
        boolean needed = kind == ControlMessage.Kind.DISCARDED || kind == ControlMessage.Kind.GONE;
        for (int peer = members.nextSetBit(0); peer >= 0; peer = members.nextSetBit(peer + 1)) {
            if (needed || !gone.get(peer)) {
                tell(peer, messageFor.apply(peer));
            }
        }
    }
}
