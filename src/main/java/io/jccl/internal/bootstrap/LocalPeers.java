package io.jccl.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Span;
import io.jccl.internal.connection.shm.HeapMapping;
import io.jccl.internal.connection.shm.HostMemory;
import io.jccl.internal.connection.shm.SharedHeap;
import io.jccl.internal.enqueue.Blocking;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds, at init, the ranks that can share memory, and maps their heaps. */
public record LocalPeers(@Nullable HostMemory memory, boolean everyHostShares) {
    static final LocalPeers NONE = new LocalPeers(null, false);

    /** Collective. A host shares memory only if each of its ranks could map all the others. */
    static LocalPeers meet(List<PeerInfo> infos, int rank, Blocking calls, String protocol) {
        PeerInfo own = infos.get(rank);
        Map<Integer, HostMemory.Near> near = new HashMap<>();
        BitSet onThisHost = new BitSet();
        for (int peer = 0; peer < infos.size(); peer++) {
            PeerInfo info = infos.get(peer);
            if (info.host().equals(own.host())) {
                boolean reachable = info.heap().exists()
                        && info.cores().machine().equals(own.cores().machine());
                HeapMapping heap = reachable ? SharedHeap.map(info.heap()) : null;
                onThisHost.set(peer);
                if (heap != null) {
                    near.put(peer, new HostMemory.Near(near.size(), heap));
                }
            }
        }
        byte[] able = new byte[infos.size()];
        int localRanks = onThisHost.cardinality();
        able[rank] =
                (byte) (localRanks == 1 || (near.size() == localRanks && HostMemory.hasRoomFor(localRanks)) ? 1 : 0);
        calls.allGather(Span.of(able).slice(rank, 1), Span.of(able));

        boolean everyHost = true;
        boolean thisHost = true;
        for (int peer = 0; peer < able.length; peer++) {
            everyHost &= able[peer] == 1;
            thisHost &= able[peer] == 1 || !onThisHost.get(peer);
        }
        if (!thisHost && onThisHost.nextSetBit(0) == rank) {
            HostMemory.warnOfFallback(
                    "on " + own.host() + ", /dev/shm is missing, too small (" + (SharedHeap.freeBytes() >> 20)
                            + " MiB free for " + localRanks + " ranks) or not common to the ranks");
        }
        boolean shares = thisHost && localRanks > 1;
        return new LocalPeers(
                shares ? new HostMemory(requireNonNull(SharedHeap.ofThisProcess()), near, rank, protocol) : null,
                everyHost);
    }
}
