package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Span;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.link.HostMemory;
import io.jccl.internal.memory.SharedHeap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds, at init, the ranks that can share memory, and maps their heaps. */
record Neighbourhood(@Nullable HostMemory memory, boolean everyHostShares) {
    static final Neighbourhood NONE = new Neighbourhood(null, false);

    /** Collective. A host shares memory only if each of its ranks could map all the others. */
    static Neighbourhood meet(List<Card> cards, int rank, Blocking calls) {
        Card own = cards.get(rank);
        Map<Integer, HostMemory.Near> near = new HashMap<>();
        for (int peer = 0; peer < cards.size(); peer++) {
            Card card = cards.get(peer);
            if (card.host().equals(own.host())) {
                boolean reachable = card.heap().exists()
                        && card.cores().machine().equals(own.cores().machine());
                near.put(peer, new HostMemory.Near(near.size(), reachable ? SharedHeap.map(card.heap()) : 0));
            }
        }
        byte[] able = new byte[cards.size()];
        able[rank] = (byte) (near.size() == 1 || (HostMemory.hasRoomFor(near.size()) && mappedAll(near)) ? 1 : 0);
        calls.allGather(Span.of(able).slice(rank, 1), Span.of(able));

        boolean everyHost = true;
        boolean thisHost = true;
        for (int peer = 0; peer < able.length; peer++) {
            everyHost &= able[peer] == 1;
            thisHost &= able[peer] == 1 || !near.containsKey(peer);
        }
        if (!thisHost && requireNonNull(near.get(rank)).index() == 0) {
            HostMemory.warnOfFallback(
                    "on " + own.host() + ", /dev/shm is missing, too small (" + (SharedHeap.freeBytes() >> 20)
                            + " MiB free for " + near.size() + " ranks) or not common to the ranks");
        }
        boolean shares = thisHost && near.size() > 1;
        return new Neighbourhood(
                shares ? new HostMemory(requireNonNull(SharedHeap.ofThisProcess()), near, rank) : null, everyHost);
    }

    private static boolean mappedAll(Map<Integer, HostMemory.Near> near) {
        for (HostMemory.Near peer : near.values()) {
            if (peer.base() == 0) {
                return false;
            }
        }
        return true;
    }
}
