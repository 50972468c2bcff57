package io.jccl.internal.connection.mesh;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.connection.net.NetRecvConnection;
import io.jccl.internal.connection.net.NetSendConnection;
import io.jccl.internal.connection.net.Route;
import io.jccl.internal.connection.net.StagedTransfer;
import io.jccl.internal.connection.shm.HostMemory;
import io.jccl.internal.connection.shm.SharedHeap;
import io.jccl.internal.connection.shm.ShmArena;
import io.jccl.internal.connection.shm.ShmRecvConnection;
import io.jccl.internal.connection.shm.ShmSendConnection;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.Transport;
import java.lang.invoke.VarHandle;
import java.nio.LongBuffer;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Connects the ranks of one communicator. Each pair has one connection each way in every lane, made on first use, and
 * lanes share no state, so different threads may run them.
 */
public final class Connections {
    /** The lanes below this are the channels of collectives. */
    public static final int PAYLOAD_LANE = Settings.MAX_CHANNELS;

    public static final int NEAR_ENVELOPE_LANE = PAYLOAD_LANE + 1;
    public static final int FAR_ENVELOPE_LANE = PAYLOAD_LANE + 2;
    private static final int LANES = PAYLOAD_LANE + 3;

    /**
     * Two tags follow those of the lanes: one for the first channel's bare payloads, and this one for {@link #aheadTo}.
     */
    private static final int AHEAD_TAG = LANES + 1;

    public static final int TAGS = LANES + 2;

    private static final int COLLNET_TAGS = 1024;

    /**
     * The index of the doorbell in a directory. A peer sets it after making its envelope FIFO, so that the receiver
     * polls one word instead of every peer's directory.
     */
    private static final int DOORBELL = 0;

    /** The most that a point-to-point envelope carries. */
    public static final int EAGER_BYTES = (32 << 10) - Header.BYTES;

    /** The directory entry of a connection that its sender has not made yet. */
    private static final long UNMADE = 0;

    private final Transport transport;
    private final Leftovers leftovers;
    private final @Nullable HostMemory host;
    private final @Nullable ShmArena arena;
    private final List<Address> addresses;
    private final int rank;
    private final int[] hostOfRank;

    private final LongBuffer directory;

    /** The near peers whose envelope FIFOs have not been found yet; null until the first search. */
    private @Nullable BitSet unconnected;

    private final BitSet collNetPeers = new BitSet(0);
    private @Nullable CollNet collNet;

    /** {@code host} is null where ranks share no memory. */
    public Connections(
            Transport transport, @Nullable HostMemory host, List<Address> addresses, int rank, int[] hostOfRank) {
        this.transport = transport;
        this.leftovers = new Leftovers(transport);
        this.host = host;
        this.addresses = addresses;
        this.rank = rank;
        this.hostOfRank = hostOfRank;

        if (host != null && address(rank).hasDirectory()) {
            arena = new ShmArena(host);
            arena.adopt(address(rank).directory(), directoryBytes(host));
            directory = near(rank).heap().words(address(rank).directory(), directoryBytes(host));
        } else {
            directory = LongBuffer.allocate(1);
            arena = null;
        }
    }

    /** The size of a communicator's directory, which says where this rank's FIFO to each peer is, in each lane. */
    public static int directoryBytes(HostMemory host) {
        return (1 + host.ranks() * LANES) * Long.BYTES;
    }

    public int rank() {
        return rank;
    }

    public int ranks() {
        return addresses.size();
    }

    public Address address(int peer) {
        return addresses.get(peer);
    }

    public Leftovers leftovers() {
        return leftovers;
    }

    /**
     * Registers a callback for when the process has too many slots. It should call {@link #releaseSlotPages} if the
     * communicator is idle.
     */
    public void whenSlotsAreWanted(Runnable releaseIfIdle) {
        if (arena != null) {
            arena.releaseIfIdle = releaseIfIdle;
        }
    }

    /** Returns the pages of this communicator's idle slots to the system. No connection may be in use meanwhile. */
    public void releaseSlotPages() {
        if (arena != null) {
            arena.releasePages();
        }
    }

    /** Whether messages to this peer go through shared memory. */
    public boolean isNear(int peer) {
        return arena != null
                && address(peer).hasDirectory()
                && requireNonNull(host).near(address(peer).rank()) != null;
    }

    /** The longest payload that fits behind a header on every connection of a channel. */
    public int leastInlineBytes() {
        return Math.min(Route.SAME_HOST_INLINE_BYTES, arena == null ? Integer.MAX_VALUE : arena.inlineBytes());
    }

    public SendConnection connectTo(int peer, int lane) {
        Route route = route(peer, peer, lane);
        if (arena != null && isNear(peer)) {
            long fifo = arena.allocate(arena.fifoBytes(), true);
            VarHandle.releaseFence();
            directory.put(entryFor(peer, lane), fifo);
            if (lane == NEAR_ENVELOPE_LANE) {
                // The entry must be visible before the doorbell is. The receiver clears the doorbell and then reads the
                // entries, so it either finds this entry or sees the doorbell set again.
                VarHandle.fullFence();
                RawMemory.putLong(wordAddress(peer, DOORBELL), 1);
            }
            if (fifo != SharedHeap.NO_ROOM) {
                return new ShmSendConnection(arena, fifo, arena.slots(lane), route);
            }
        }
        return new NetSendConnection(route, lane < PAYLOAD_LANE);
    }

    /**
     * Returns null until a near peer has connected, since only then is it known whether the peer found room for a FIFO.
     */
    public @Nullable RecvConnection acceptFrom(int peer, int lane) {
        if (arena != null && isNear(peer)) {
            long fifo = RawMemory.getLong(wordAddress(peer, entryFor(rank, lane)));
            VarHandle.acquireFence();
            if (fifo == UNMADE) {
                return null;
            } else if (fifo != SharedHeap.NO_ROOM) {
                return new ShmRecvConnection(
                        arena, near(peer).heap(), fifo, arena.slots(lane), route(peer, rank, lane));
            }
        }
        return new NetRecvConnection(route(peer, rank, lane));
    }

    /** Whether the doorbell is set, so that {@link #acceptEnvelopeSources} may find a new connection. */
    public boolean hasNewEnvelopeSources() {
        boolean rung = directory.get(DOORBELL) != 0;
        VarHandle.acquireFence();
        return rung;
    }

    /**
     * Adds the envelope connections that are new: one for each near peer that has connected, and on the first call one
     * that serves all other peers.
     */
    public void acceptEnvelopeSources(List<RecvConnection> sources) {
        if (unconnected == null) {
            unconnected = new BitSet();
            for (int peer = 0; peer < ranks(); peer++) {
                unconnected.set(peer, peer != rank && isNear(peer));
            }
            if (unconnected.cardinality() < ranks() - 1) {
                int tag = address(rank).firstTag() + FAR_ENVELOPE_LANE;
                sources.add(new NetRecvConnection(
                        new Route(leftovers, Transport.ANY_PEER, tag, Route.NO_TAG, EAGER_BYTES, false)));
            }
        }
        if (hasNewEnvelopeSources()) {
            directory.put(DOORBELL, 0);
            VarHandle.fullFence();
            for (int peer = unconnected.nextSetBit(0); peer >= 0; peer = unconnected.nextSetBit(peer + 1)) {
                RecvConnection source = acceptFrom(peer, NEAR_ENVELOPE_LANE);
                if (source != null) {
                    sources.add(source);
                    unconnected.clear(peer);
                }
            }
        }
    }

    /** A transfer for a payload that is sent ahead of its receive, by the transport and outside every lane. */
    public StagedTransfer aheadTo(int peer) {
        return leftovers.sender(address(peer).rank(), address(peer).firstTag() + AHEAD_TAG);
    }

    public StagedTransfer aheadFrom(int peer) {
        return leftovers.receiver(address(peer).rank(), address(rank).firstTag() + AHEAD_TAG);
    }

    /** Joins the first rank of each host in a {@link CollNet}. It blocks until they have all called it. */
    public void openCollNet() {
        BitSet hosts = new BitSet();
        for (int peer = 0; peer < ranks(); peer++) {
            collNetPeers.set(peer, !hosts.get(hostOfRank[peer]));
            hosts.set(hostOfRank[peer]);
        }
        if (collNetPeers.get(rank) && hosts.cardinality() > 1) {
            int[] leaders =
                    collNetPeers.stream().map(peer -> address(peer).rank()).toArray();
            // Open MPI makes the group by sending messages with this tag, so it must be far above the lanes' tags.
            int tag = transport.maxTag()
                    - Math.floorMod(31 * address(0).serial() + address(0).rank(), COLLNET_TAGS);
            collNet = transport.collNet(leaders, tag);
        }
        collNetPeers.clear(rank);
    }

    public CollNet collNet() {
        return requireNonNull(collNet);
    }

    /** The other hosts' leaders. */
    public BitSet collNetPeers() {
        return collNetPeers;
    }

    public void closeCollNet() {
        CollNet open = collNet;
        collNet = null;
        if (open != null) {
            open.close();
        }
    }

    /** Frees this rank's shared memory, once no peer can be reading it. */
    public void free() {
        if (arena != null) {
            arena.free();
        }
    }

    private Route route(int peer, int receiver, int lane) {
        int firstTag = address(receiver).firstTag();
        boolean sameHost = hostOfRank[peer] == hostOfRank[rank];
        int inlineBytes =
                lane > PAYLOAD_LANE ? EAGER_BYTES : sameHost ? Route.SAME_HOST_INLINE_BYTES : Route.REMOTE_INLINE_BYTES;
        return new Route(
                leftovers,
                address(peer).rank(),
                firstTag + lane,
                firstTag + (lane == 0 ? LANES : lane),
                inlineBytes,
                sameHost);
    }

    private long wordAddress(int owner, int word) {
        return near(owner).heap().address(address(owner).directory()) + (long) word * Long.BYTES;
    }

    private int entryFor(int receiver, int lane) {
        return 1 + near(receiver).index() * LANES + lane;
    }

    private HostMemory.Near near(int peer) {
        return requireNonNull(requireNonNull(host).near(address(peer).rank()));
    }
}
