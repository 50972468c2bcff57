package io.jccl.internal.bootstrap;

import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Network;
import io.jccl.internal.log.Log;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import java.util.List;

/** The steps by which a rank stops using its transports. */
final class Shutdown {
    private static final long PARTING_NANOS = 1_000_000_000;

    private Shutdown() {}

    /** Closes whatever is still open. {@code reason} completes "rank 3 …". */
    static void leave(List<Network> networks, String reason) {
        for (Network network : networks) {
            for (Engine engine : network.engines()) {
                Failure unseen = engine.shutDown(reason);
                if (unseen != null && unseen.kind() == Failure.Kind.MISMATCH) {
                    Log.warn(unseen.message());
                }
            }
        }
    }

    /** Waits until buffered messages have been received, or their receivers have closed, and briefly for the goodbyes to leave. */
    static void deliver(Proxy proxy, List<Network> networks) {
        proxy.await(null, () -> networks.stream().noneMatch(Network::isDelivering), Proxy.FOREVER);
        proxy.await(null, () -> networks.stream().noneMatch(Network::isBusy), PARTING_NANOS);
    }

    /** Waits until all goodbyes have been exchanged, and returns whether that was in time. */
    static boolean awaitPeers(Proxy proxy, List<Network> networks, long limitNanos) {
        return proxy.await(
                null,
                () -> networks.stream().allMatch(network -> network.engines().isEmpty() && !network.isBusy()),
                limitNanos);
    }

    /** Ends our threads and requests, so that MPI may be ended. */
    static void letGo(Proxy proxy, List<Network> networks) {
        proxy.stopThreads();
        proxy.tick();
        networks.forEach(Network::pause);
    }
}
