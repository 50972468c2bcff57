package io.jccl.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.comm.AllGather;
import io.jccl.internal.connection.shm.HeapMapping;
import io.jccl.internal.connection.shm.HostMemory;
import io.jccl.internal.connection.shm.SharedHeap;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds, at init, the ranks that can share memory, and maps their heaps. */
public record LocalPeers(@Nullable HostMemory memory, boolean everyHostShares) {
    static final LocalPeers NONE = new LocalPeers(null, false);

    /** What a rank tells the others of its shared memory. */
    private static final byte ABLE = 0;

    private static final byte UNREACHABLE = 1;
    private static final byte TOO_SMALL = 2;
    private static final byte NO_ADDRESS_SPACE = 3;

    /** Collective. A host shares memory only if each of its ranks could map all the others. */
    static LocalPeers meet(List<PeerInfo> infos, int rank, AllGather peers, String protocol) {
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
        byte ownObstacle = ABLE;
        int localRanks = onThisHost.cardinality();
        if (localRanks > 1 && near.size() < localRanks) {
            ownObstacle = SharedHeap.isOutOfAddressSpace() ? NO_ADDRESS_SPACE : UNREACHABLE;
        } else if (localRanks > 1 && !HostMemory.hasRoomFor(localRanks)) {
            ownObstacle = TOO_SMALL;
        }
        byte[][] obstacles = peers.allGather(new byte[] {ownObstacle});

        boolean everyHost = true;
        int obstacle = ABLE;
        for (int peer = 0; peer < obstacles.length; peer++) {
            everyHost &= obstacles[peer][0] == ABLE;
            obstacle = Math.max(obstacle, onThisHost.get(peer) ? obstacles[peer][0] : ABLE);
        }
        boolean thisHost = obstacle == ABLE;
        if (!thisHost && onThisHost.nextSetBit(0) == rank) {
            warn(obstacle, own.host(), localRanks);
        }
        boolean shares = thisHost && localRanks > 1;
        return new LocalPeers(
                shares ? new HostMemory(requireNonNull(SharedHeap.ofThisProcess()), near, rank, protocol) : null,
                everyHost);
    }

    private static void warn(int obstacle, String host, int ranks) {
        switch (obstacle) {
            case NO_ADDRESS_SPACE ->
                HostMemory.warnOfFallback(
                        "on " + host + ", a rank has no address space left for shared memory",
                        "Raise the limit (ulimit -v)");
            case TOO_SMALL ->
                HostMemory.warnOfFallback("on " + host + ", /dev/shm is too small (" + (SharedHeap.freeBytes() >> 20)
                        + " MiB free for " + ranks + " ranks)");
            default ->
                HostMemory.warnOfFallback(
                        "on " + host + ", /dev/shm is missing, or not common to the ranks",
                        "Let them share /dev/shm and their process ids");
        }
    }
}
