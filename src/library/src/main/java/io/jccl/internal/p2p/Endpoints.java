package io.jccl.internal.p2p;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.operation.Failure;
import org.jspecify.annotations.Nullable;

/** This rank's {@link Endpoint} for each peer, made on first use, and the list of those that have work. */
final class Endpoints {
    final IntrusiveList<Endpoint> active = new IntrusiveList<>();
    private final Connections connections;
    private final @Nullable Endpoint[] byPeer;

    private final SentAhead sentAhead;
    private final Credit.Reporter reporter;

    /** A receive that is in no list, and must fail when they all do. */
    @Nullable
    Receive stranded;

    Endpoints(Connections connections, SentAhead sentAhead, Credit.Reporter reporter) {
        this.sentAhead = sentAhead;
        this.reporter = reporter;
        this.connections = connections;
        this.byPeer = new Endpoint[connections.ranks()];
    }

    /** Null if there has been no traffic with the peer. */
    @Nullable
    Endpoint find(int peer) {
        return byPeer[peer];
    }

    Endpoint of(int peer) {
        Endpoint endpoint = byPeer[peer];
        if (endpoint == null) {
            endpoint = new Endpoint(connections, sentAhead, peer);
            byPeer[peer] = endpoint;
        }
        return endpoint;
    }

    /** Queues a send's envelope, or a matched receive's go-ahead. */
    void post(Message message) {
        Endpoint endpoint = of(message.peer);
        endpoint.post(message);
        activate(endpoint);
    }

    /** As {@link Endpoint#sendOrPost}. */
    void sendOrPost(Send send) {
        Endpoint endpoint = of(send.peer);
        endpoint.sendOrPost(send);
        if (endpoint.needsEnvelopes()) {
            activate(endpoint);
        }
    }

    private void activate(Endpoint endpoint) {
        if (!endpoint.active) {
            endpoint.active = true;
            active.add(endpoint);
        }
    }

    /** Counts an eager message as received, and tells its sender once that adds up. */
    void credit(int peer, long bytes) {
        Endpoint endpoint = byPeer[peer];
        if (endpoint != null && endpoint.credit.onReceived(bytes)) {
            endpoint.credit.onReported(endpoint.credit.received());
            reporter.report(peer, endpoint.credit.received());
        }
    }

    void deactivate(Endpoint endpoint) {
        endpoint.active = false;
        active.remove(endpoint);
    }

    void close(Failure failure) {
        if (stranded != null) {
            stranded.finish(failure);
        }
        for (Endpoint endpoint : byPeer) {
            if (endpoint != null) {
                if (endpoint.active) {
                    deactivate(endpoint);
                }
                endpoint.close(failure);
            }
        }
    }
}
