package io.jccl.internal.connection.mesh;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.net.NetRecvConnection;
import io.jccl.internal.connection.net.NetSendConnection;
import io.jccl.internal.connection.shm.HostMemory;
import io.jccl.internal.connection.shm.ShmArena;
import io.jccl.internal.connection.shm.ShmFifo;
import io.jccl.internal.connection.shm.ShmRecvConnection;
import io.jccl.internal.connection.shm.ShmSendConnection;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Transport;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Connects the ranks of one communicator. Each pair has one stream each way in every lane, made on first use, and
 * lanes share no state, so different threads may run them.
 */
public final class Connections {
    /** The lanes below this are the channels of collectives. */
    public static final int PAYLOAD_LANE = Settings.MAX_CHANNELS;

    public static final int NEAR_ENVELOPE_LANE = PAYLOAD_LANE + 1;
    public static final int FAR_ENVELOPE_LANE = PAYLOAD_LANE + 2;
    public static final int LANES = PAYLOAD_LANE + 3;

    /** The most that a point-to-point envelope carries. */
    public static final int EAGER_BYTES = (32 << 10) - Header.BYTES;

    /** A message of this many elements is always copied as it is sent. A longer one may be read where it lies. */
    public static final int MAX_COPIED_COUNT = 256;

    /** With its header this stays under the 4 KiB that Open MPI sends within a host without a handshake. */
    private static final int SAME_HOST_INLINE_BYTES = 3968;

    private final Transport transport;
    private final @Nullable HostMemory host;
    private final @Nullable ShmArena shmArena;
    private final List<Address> addresses;
    private final int rank;
    private final IntPredicate onThisHost;

    /** {@code host} is null where ranks share no memory. */
    public Connections(
            Transport transport,
            @Nullable HostMemory host,
            List<Address> addresses,
            int rank,
            IntPredicate onThisHost) {
        this.transport = transport;
        this.host = host;
        this.addresses = addresses;
        this.rank = rank;
        this.onThisHost = onThisHost;
        if (host != null && address(rank).hasDirectory()) {
            shmArena = new ShmArena(host);
            shmArena.adopt(address(rank).directory(), host.directoryBytes());
        } else {
            shmArena = null;
        }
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

    /** Whether messages to this peer go through shared memory. */
    public boolean isNear(int peer) {
        return shmArena != null
                && address(peer).hasDirectory()
                && requireNonNull(host).near(address(peer).rank()) != null;
    }

    public SendConnection sendConnection(int peer, int lane) {
        Address to = addresses.get(peer);
        SendConnection byTransport = new NetSendConnection(
                transport, to.rank(), to.firstTag() + lane, inlineBytes(peer, lane), lane < PAYLOAD_LANE);
        if (shmArena == null || !isNear(peer)) {
            return byTransport;
        }
        long ring = shmArena.allocate(ShmFifo.BYTES);
        RawMemory.setRelease(directoryEntry(rank, peer, lane), ring);
        return ring == ShmFifo.NO_RING
                ? byTransport
                : new ShmSendConnection(shmArena, ring, shmArena.slots(lane), byTransport);
    }

    public RecvConnection recvConnection(int peer, int lane) {
        RecvConnection byTransport =
                new NetRecvConnection(transport, addresses.get(peer).rank(), ownTag(lane), inlineBytes(peer, lane));
        return isNear(peer)
                ? new ShmRecvConnection(
                        near(peer).base(),
                        directoryEntry(peer, rank, lane),
                        requireNonNull(shmArena).slots(lane),
                        byTransport)
                : byTransport;
    }

    /** Frees this rank's shared memory, once no peer can be reading it. */
    public void free() {
        if (shmArena != null) {
            shmArena.free();
        }
    }

    /** One inlet for the envelopes of all peers that are not near, however many there are. */
    public RecvConnection farEnvelopes() {
        return new NetRecvConnection(transport, Transport.ANY_PEER, ownTag(FAR_ENVELOPE_LANE), EAGER_BYTES);
    }

    /** The address of the word in which a sender says where its ring to a receiver is. */
    private long directoryEntry(int sender, int receiver, int lane) {
        return near(sender).base()
                + address(sender).directory()
                + ((long) near(receiver).index() * LANES + lane) * Long.BYTES;
    }

    private HostMemory.Near near(int peer) {
        return requireNonNull(requireNonNull(host).near(address(peer).rank()));
    }

    private int ownTag(int lane) {
        return addresses.get(rank).firstTag() + lane;
    }

    private int inlineBytes(int peer, int lane) {
        return lane <= PAYLOAD_LANE && onThisHost.test(peer) ? SAME_HOST_INLINE_BYTES : EAGER_BYTES;
    }
}
