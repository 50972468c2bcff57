package io.jccl.internal.watchdog;

import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.jit.OutOfLine;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Whom a rank tells of trouble, and of its leaving. In a small communicator that is everyone. In a large one it is
 * O(log ranks) neighbours, who pass failures on, and whoever has asked because it waits for this rank.
 */
final class Audience {
    private static final int MAX_RANKS_TOLD_DIRECTLY = 16;

    /** Whether some ranks are not neighbours. */
    final boolean sparse;

    /** The ranks at a distance that is a power of two, either way round. Each of them has this rank as a neighbour too. */
    final BitSet neighbours = new BitSet();

    private final BitSet members = new BitSet();

    /** The last that it had to say of each kind, for those who ask later. */
    private final Map<ControlMessage.Kind, IntFunction<ControlMessage>> lastWords = new LinkedHashMap<>();

    private final Connections connections;
    private final ControlPlane controlPlane;

    Audience(Connections connections, ControlPlane controlPlane) {
        this.connections = connections;
        this.controlPlane = controlPlane;
        int ranks = connections.ranks();
        sparse = controlPlane.staysInTouch && ranks > MAX_RANKS_TOLD_DIRECTLY;
        for (int distance = 1; distance < ranks; distance += sparse ? distance : 1) {
            neighbours.set((connections.rank() + distance) % ranks);
            neighbours.set((connections.rank() + ranks - distance) % ranks);
        }
        members.or(neighbours);
    }

    /** Takes in a peer, and tells it what it has missed. */
    void add(int peer) {
        if (peer != connections.rank() && !members.get(peer)) {
            members.set(peer);
            lastWords.values().forEach(word -> tell(peer, word.apply(peer)));
        }
    }

    void tell(int peer, ControlMessage message) {
        controlPlane.send(connections.address(peer), message);
    }

    /** A peer that is {@code gone} needs only the goodbye, by which it frees what it holds and finds what it has missed. */
    @OutOfLine
    void tellAll(ControlMessage.Kind kind, IntFunction<ControlMessage> messageFor, BitSet gone) {
        if (sparse && kind != ControlMessage.Kind.WAITING) {
            lastWords.put(kind, messageFor);
        }
        boolean needed = kind == ControlMessage.Kind.DISCARDED || kind == ControlMessage.Kind.GONE;
        for (int peer = members.nextSetBit(0); peer >= 0; peer = members.nextSetBit(peer + 1)) {
            if (needed || !gone.get(peer)) {
                tell(peer, messageFor.apply(peer));
            }
        }
    }
}
