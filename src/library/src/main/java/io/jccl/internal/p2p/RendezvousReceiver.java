package io.jccl.internal.p2p;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.connection.shm.ShmRecvConnection;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Failure;
import org.jspecify.annotations.Nullable;

/** The payloads that one peer has been cleared to send, which come in that order. */
final class RendezvousReceiver {
    final IntrusiveList<Message> receives = new IntrusiveList<>();

    private final Connections connections;
    private final int peer;
    private final Header header = new Header();
    private @Nullable RecvConnection connection;

    /** Whether the header has come that says that a guarded chunk is good. */
    private boolean chunkAnnounced;

    RendezvousReceiver(Connections connections, int peer) {
        this.connections = connections;
        this.peer = peer;
    }

    boolean progress() {
        Receive receive = (Receive) receives.first();
        if (receive == null) {
            return false;
        } else if (connection == null) {
            connection = connections.acceptFrom(peer, Connections.PAYLOAD_LANE);
            return connection != null;
        }
        if (receive.guarded && !chunkAnnounced) {
            return takeAnnouncement(connection, receive);
        }
        long at = receive.streamedBytes;
        int bytes = RendezvousSender.nextChunkBytes(receive, connection instanceof ShmRecvConnection);
        long direct = receive.region.isAddressable() ? receive.region.address(at) : RecvConnection.NOWHERE;
        if (!connection.poll(bytes, direct)) {
            return false;
        }
        if (direct == RecvConnection.NOWHERE || connection.pieceAddress() != direct + connection.pieceOffset()) {
            receive.store(
                    Region.ADDRESSES,
                    connection.pieceAddress(),
                    at + connection.pieceOffset(),
                    connection.pieceBytes());
        }
        if (connection.release()) {
            chunkAnnounced = false;
            receive.streamedBytes += bytes;
            if (receive.streamedBytes == receive.bytes) {
                receives.remove(receive);
                receive.finish(receive.outcome);
            }
        }
        return true;
    }

    private boolean takeAnnouncement(RecvConnection from, Receive receive) {
        if (!from.hasHeader()) {
            return false;
        } else if (from.readHeader(header).count() == RendezvousSender.VANISHED) {
            from.releaseInline(0);
            receives.remove(receive);
            receive.finish(Failure.of(receive + " failed: the sender closed the message's arena before it was sent"));
        } else {
            from.dropHeader();
            chunkAnnounced = true;
        }
        return true;
    }

    void close(Failure failure) {
        Message current = receives.first();
        if (connection != null && connection.close() && current != null) {
            connections.leftovers().keep(current.region);
            current.finish(failure.withBufferInUse());
        }
        Message.endAll(receives, failure);
    }
}
