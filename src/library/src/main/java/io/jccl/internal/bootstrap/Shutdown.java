package io.jccl.internal.bootstrap;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Network;
import io.jccl.internal.log.Log;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps by which a rank stops using its transports. */
final class Shutdown {

    private Shutdown() {}

    /**
     * Closes what the program has left open, and returns the first of its mistakes that {@code close()} would have thrown.
     * {@code reason} completes "rank 3 …".
     */
    static @Nullable Failure leave(List<Network> networks, String reason) {
        Failure first = null;
        for (Network network : networks) {
            for (Engine engine : network.engines()) {
                Failure unseen = engine.closeAtEnd(reason);
                // An abort follows from another failure, which is the one to report.
                if (first == null && unseen != null && unseen.kind() != Failure.Kind.ABORTED) {
                    first = unseen;
                }
            }
        }
        return first;
    }

    /** {@code known}, or else the first mistake that came to light only after its communicator was closed. */
    static @Nullable Failure firstMistake(@Nullable Failure known, List<Network> networks) {
        Failure first = known;
        for (Network network : networks) {
            first = first == null ? network.lateFailure() : first;
        }
        return first;
    }

    /** Says why this process is about to exit with an error. */
    static void report(Failure mistake) {
        Log.error("the job has failed: " + mistake.message());
    }

    /** Whether a wait has timed out on a communicator that some peer has still not closed. That peer may be dead. */
    static boolean isPeerSilent(List<Network> networks) {
        for (Network network : networks) {
            for (Engine engine : network.engines()) {
                if (engine.hasStalled()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Waits until buffered messages have been received, or their receivers have closed, and briefly for the goodbyes to leave. */
    static void deliver(Proxy proxy, List<Network> networks) {
        awaitUnlessPeerSilent(proxy, networks, () -> !isDelivering(networks), Proxy.FOREVER);
        proxy.await(null, () -> networks.stream().noneMatch(Network::isBusy), Durations.SEND_GOODBYES_NANOS);
    }

    static boolean isDelivering(List<Network> networks) {
        return networks.stream().anyMatch(Network::isDelivering);
    }

    /** Waits for peers, but only briefly while one of them may be dead. */
    static void awaitUnlessPeerSilent(Proxy proxy, List<Network> networks, Awaited awaited, long limitNanos) {
        long leftNanos = limitNanos;
        while (leftNanos > 0
                && !proxy.await(null, awaited, Math.min(leftNanos, Durations.SILENT_PEER_NANOS))
                && !isPeerSilent(networks)) {
            leftNanos -= Durations.SILENT_PEER_NANOS;
        }
    }

    /** Waits until all goodbyes have been exchanged, and returns whether that was in time. */
    static boolean awaitPeers(Proxy proxy, List<Network> networks, long limitNanos) {
        return proxy.await(
                null,
                () -> networks.stream().allMatch(network -> network.engines().isEmpty() && !network.isBusy()),
                limitNanos);
    }

    /** The job has ended, as far as this rank can tell. */
    static void printProfiles(List<Network> networks) {
        for (Network network : networks) {
            network.printProfile(Durations.GOODBYES_NANOS);
        }
    }

    /** Ends our threads and requests, so that MPI may be ended. */
    static void stopUsingMpi(Proxy proxy, List<Network> networks) {
        proxy.stopThreads();
        proxy.tick();
        networks.forEach(Network::pause);
    }
}
