package io.jccl.internal.channel;

import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.mesh.Connections;
import org.jspecify.annotations.Nullable;

/** A channel's two streams to one peer, and how far the current call has come on them. */
final class PeerConnection {
    static final long NO_CALL = -1;

    private final Connections connections;
    private final int peer;
    private final int lane;
    private @Nullable SendConnection sendConnection;
    private @Nullable RecvConnection recvConnection;

    /** The stamps of the last calls whose header has gone, and come. */
    long headerSentStamp = NO_CALL;

    long headerReceivedStamp = NO_CALL;

    PeerConnection(Connections connections, int peer, int lane) {
        this.connections = connections;
        this.peer = peer;
        this.lane = lane;
    }

    SendConnection sendConnection() {
        if (sendConnection == null) {
            sendConnection = connections.sendConnection(peer, lane);
        }
        return sendConnection;
    }

    RecvConnection recvConnection() {
        if (recvConnection == null) {
            recvConnection = connections.recvConnection(peer, lane);
        }
        return recvConnection;
    }

    /** Returns whether the call's memory may still be touched. */
    boolean close() {
        boolean mayRead = sendConnection != null && sendConnection.close();
        boolean mayWrite = recvConnection != null && recvConnection.close();
        return mayRead || mayWrite;
    }
}
