package io.jccl.internal.channel;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.mesh.Connections;
import org.jspecify.annotations.Nullable;

/** A channel's two connections with one peer. */
final class PeerConnection extends IntrusiveList.Item<PeerConnection> {
    private static final long NO_CALL = -1;

    /** The last calls whose header was sent, and received, with a long message. A call's further long messages need none. */
    long headerSentStamp = NO_CALL;

    long headerReceivedStamp = NO_CALL;

    /** The lengths of the messages of {@link Cells} that are under way; 0 if none is. */
    int sendingCellBytes;

    int receivingCellBytes;

    /** Whether it is listed among those with messages that have not left. */
    boolean holdsMessages;

    private final Connections connections;
    private final int peer;
    private final int lane;
    private @Nullable SendConnection send;
    private @Nullable RecvConnection recv;

    PeerConnection(Connections connections, int peer, int lane) {
        this.connections = connections;
        this.peer = peer;
        this.lane = lane;
    }

    int peer() {
        return peer;
    }

    SendConnection send() {
        if (send == null) {
            send = connections.connectTo(peer, lane);
        }
        return send;
    }

    /** Null until the peer has connected. */
    @Nullable
    RecvConnection recv() {
        if (recv == null) {
            recv = connections.acceptFrom(peer, lane);
        }
        return recv;
    }

    /** Returns whether a call's memory may still be touched. */
    boolean close() {
        boolean mayRead = send != null && send.close();
        boolean mayWrite = recv != null && recv.close();
        return mayRead || mayWrite;
    }
}
