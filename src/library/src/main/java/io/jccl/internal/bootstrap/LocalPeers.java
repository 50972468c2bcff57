package io.jccl.internal.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jccl.internal.comm.AllGather;
import io.jccl.internal.connection.shm.FileOffer;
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

    /** What keeps a rank from sharing memory, as it tells the others. A host's warning is about the highest. */
    private static final byte NO_OBSTACLE = 0;

    private static final byte WALLED_OFF = 1;
    private static final byte TOO_SMALL = 2;
    private static final byte NO_FILE = 3;
    private static final byte OTHER_MACHINE = 4;
    private static final byte NO_ADDRESS_SPACE = 5;

    /** Collective. A host shares memory only if each of its ranks could map all the others. */
    static LocalPeers meet(List<PeerInfo> infos, int rank, AllGather peers, String protocol) {
        PeerInfo own = infos.get(rank);
        Map<Integer, HostMemory.Near> near = new HashMap<>();
        BitSet onThisHost = new BitSet();
        byte knownObstacle = NO_OBSTACLE;
        for (int peer = 0; peer < infos.size(); peer++) {
            PeerInfo info = infos.get(peer);
            if (info.host().equals(own.host())) {
                onThisHost.set(peer);
                if (!info.cores().machine().equals(own.cores().machine())) {
                    knownObstacle = OTHER_MACHINE;
                } else if (!info.heap().exists()) {
                    knownObstacle = knownObstacle == NO_OBSTACLE ? NO_FILE : knownObstacle;
                } else {
                    add(near, onThisHost, peer, SharedHeap.map(info.heap()));
                }
            }
        }
        int localRanks = onThisHost.cardinality();
        byte[][] obstacles = peers.allGather(new byte[] {obstacle(knownObstacle, near.size(), localRanks)});
        if (isAnyWalledOff(obstacles)) {
            // The offer stays open until every rank has said how it fared.
            try (FileOffer offer = knownObstacle == NO_OBSTACLE && localRanks > 1 ? FileOffer.of(own.heap()) : null) {
                byte[][] tickets = peers.allGather((offer == null ? "" : offer.ticket()).getBytes(UTF_8));
                for (int peer = onThisHost.nextSetBit(0);
                        offer != null && peer >= 0;
                        peer = onThisHost.nextSetBit(peer + 1)) {
                    if (!near.containsKey(peer)) {
                        add(
                                near,
                                onThisHost,
                                peer,
                                SharedHeap.fetch(infos.get(peer).heap(), new String(tickets[peer], UTF_8)));
                    }
                }
                obstacles = peers.allGather(new byte[] {obstacle(knownObstacle, near.size(), localRanks)});
            }
        }
        boolean everyHost = true;
        int obstacle = NO_OBSTACLE;
        for (int peer = 0; peer < obstacles.length; peer++) {
            everyHost &= obstacles[peer][0] == NO_OBSTACLE;
            obstacle = Math.max(obstacle, onThisHost.get(peer) ? obstacles[peer][0] : NO_OBSTACLE);
        }
        boolean thisHost = obstacle == NO_OBSTACLE;
        if (!thisHost && onThisHost.nextSetBit(0) == rank) {
            warn(obstacle, own.host(), localRanks);
        }
        boolean shares = thisHost && localRanks > 1;
        return new LocalPeers(
                shares ? new HostMemory(requireNonNull(SharedHeap.ofThisProcess()), near, rank, protocol) : null,
                everyHost);
    }

    private static void add(
            Map<Integer, HostMemory.Near> near, BitSet onThisHost, int peer, @Nullable HeapMapping heap) {
        if (heap != null) {
            near.put(peer, new HostMemory.Near(onThisHost.get(0, peer).cardinality(), heap));
        }
    }

    /** {@code knownObstacle} is what the ranks' {@link PeerInfo}s have already shown, or {@code NO_OBSTACLE}. */
    private static byte obstacle(byte knownObstacle, int mappedHeaps, int localRanks) {
        if (localRanks == 1) {
            return NO_OBSTACLE;
        } else if (mappedHeaps == localRanks) {
            return HostMemory.hasRoomFor(localRanks) ? NO_OBSTACLE : TOO_SMALL;
        } else if (SharedHeap.isOutOfAddressSpace()) {
            return NO_ADDRESS_SPACE;
        }
        return knownObstacle == NO_OBSTACLE ? WALLED_OFF : knownObstacle;
    }

    private static boolean isAnyWalledOff(byte[][] obstacles) {
        for (byte[] obstacle : obstacles) {
            if (obstacle[0] == WALLED_OFF) {
                return true;
            }
        }
        return false;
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
            case OTHER_MACHINE ->
                HostMemory.warnOfFallback(
                        "several machines are called " + host, "Give each its own name with the host setting");
            case NO_FILE ->
                HostMemory.warnOfFallback(
                        "on " + host + ", /dev/shm is missing or cannot be written",
                        "Give every rank a /dev/shm and a /proc");
            default ->
                HostMemory.warnOfFallback("on " + host + ", " + HostMemory.WALLED_OFF, HostMemory.CURE_FOR_WALLS);
        }
    }
}
