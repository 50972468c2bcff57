package io.jccl.internal.watchdog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Finds out whom a timeout should blame. The rank that a wait depends on may itself only be waiting for a dead one, so halfway to the
 * timeout a rank asks all others whether they are alive. A rank that is computing answers from its background thread.
 */
final class RollCall {
    /** So many rank numbers fit in the text of a control message. */
    private static final int RANKS_IN_A_MESSAGE = 200;

    private final PeerReports peers;

    /** Those that have asked, and are owed an answer. */
    private final BitSet askers = new BitSet();

    // The rest is about the current wait.
    private final BitSet answered = new BitSet();
    private final BitSet computing = new BitSet();
    private final BitSet reportedLost = new BitSet();
    private boolean called;
    private boolean calledByPeer;
    private boolean toldOfLost;

    /** What each peer that has failed blames. */
    private final Map<Integer, BitSet> blamedByPeer = new HashMap<>();

    RollCall(PeerReports peers) {
        this.peers = peers;
    }

    void onMessage(ControlMessage message) {
        switch (message.kind()) {
            case ROLL_CALL -> askers.set(message.from());
            case PRESENT -> {
                answered.set(message.from());
                computing.set(message.from(), message.isComputing());
            }
            case LOST -> addRanks(message, reportedLost);
            default -> addRanks(message, blamedByPeer.computeIfAbsent(message.from(), _ -> new BitSet()));
        }
    }

    /** Answers those that have asked. {@code inBackground} says that no thread of the program is waiting in the library. */
    void answer(boolean inBackground) {
        calledByPeer |= !askers.isEmpty();
        for (int peer = askers.nextSetBit(0); peer >= 0; peer = askers.nextSetBit(peer + 1)) {
            askers.clear(peer);
            peers.audience.tell(peer, ControlMessage.present(peers.rank(), inBackground));
        }
    }

    /** Calls the roll if it is time. {@code share} is how much of the timeout the program has waited. */
    void update(double share) {
        if (share == 0) {
            answered.clear();
            computing.clear();
            reportedLost.clear();
            called = false;
            calledByPeer = false;
            toldOfLost = false;
            return;
        }
        // If all ranks of a large communicator asked all, that would flood the network.
        // They take turns, and the first speaks for the rest.
        boolean sparse = peers.audience.sparse;
        double turn = 0.5 + (sparse ? 0.125 * peers.rank() / peers.ranks() : 0);
        if (!called && share > turn && !(sparse && calledByPeer)) {
            called = true;
            answered.clear();
            for (int peer = 0; peer < peers.ranks(); peer++) {
                if (peer != peers.rank() && !peers.goodbyes.containsKey(peer)) {
                    peers.audience.tell(peer, ControlMessage.of(ControlMessage.Kind.ROLL_CALL, peers.rank()));
                }
            }
        } else if (called && sparse && !toldOfLost && share > turn + 0.25) {
            toldOfLost = true;
            for (ControlMessage part : listing(
                    ControlMessage.Kind.LOST, blame(new BitSet()).stream().toArray())) {
                answered.stream().forEach(peer -> peers.audience.tell(peer, part));
            }
        }
    }

    /** The ranks that have not answered, and so may be dead. */
    BitSet silent() {
        BitSet silent = new BitSet();
        silent.set(0, peers.ranks(), called);
        silent.clear(peers.rank());
        silent.andNot(answered);
        peers.latest.values().stream().filter(ControlMessage::isFinal).forEach(message -> silent.clear(message.from()));
        return silent;
    }

    /** The ranks that a timeout blames: those that seem dead; or else those that are computing, with the {@code awaited} ones
     * preferred; or else the awaited. */
    BitSet blame(BitSet awaited) {
        BitSet silent = called ? silent() : reportedLost;
        if (!silent.isEmpty() || computing.isEmpty()) {
            return silent.isEmpty() ? awaited : silent;
        }
        BitSet late = (BitSet) computing.clone();
        if (late.intersects(awaited)) {
            late.and(awaited);
        }
        return late;
    }

    /** Whether a rank has said, during this wait, that it is waiting too. */
    boolean isWaiting(int peer) {
        return answered.get(peer) && !computing.get(peer);
    }

    BitSet blamedBy(int peer) {
        return blamedByPeer.getOrDefault(peer, new BitSet());
    }

    /** The messages of this kind that together list the ranks. */
    List<ControlMessage> listing(ControlMessage.Kind kind, int[] ranks) {
        List<ControlMessage> parts = new ArrayList<>();
        for (int first = 0; first < ranks.length; first += RANKS_IN_A_MESSAGE) {
            String text = Arrays.stream(ranks, first, Math.min(ranks.length, first + RANKS_IN_A_MESSAGE))
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(" "));
            parts.add(ControlMessage.of(kind, peers.rank()).withText(text));
        }
        return parts;
    }

    private static void addRanks(ControlMessage listing, BitSet ranks) {
        for (String rank : listing.text().split(" ", -1)) {
            ranks.set(Integer.parseInt(rank));
        }
    }
}
