package io.jccl.internal.bootstrap;

import io.jccl.api.Communicator;
import io.jccl.internal.comm.OpenCommunicators;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Network;
import io.jccl.internal.log.Log;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.SerializedTransport;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import java.util.List;
import java.util.function.Supplier;

/**
 * An MPI that the program started, and will end. {@code MPI_Finalize} first calls back here, so that the library can deliver
 * what is still buffered, and leave no request in MPI and no thread that could enter it.
 */
final class ExternalMpi implements OpenCommunicators, LastHook.Action {

    private final ThreadLevel level;
    private final Proxy proxy;
    private final Duplicates duplicates = new Duplicates();
    private int openCommunicators;
    private boolean hasFinalizeCallback;
    private boolean ended;

    ExternalMpi(ThreadLevel level) {
        this.level = level;
        this.proxy = new Proxy(level);
    }

    synchronized void endWith(Binding binding) {
        hasFinalizeCallback = binding.beforeFinish(this::end);
    }

    /** Collective over the ranks of the transport that {@code duplicate} makes. */
    Communicator open(Supplier<Transport> duplicate, Settings settings) {
        proxy.checkCurrentThread();

        count(1);
        try {
            Transport transport =
                    level == ThreadLevel.SERIALIZED ? SerializedTransport.alone(duplicate) : duplicate.get();
            Handshake.run(MpiJob.guarded(transport, level));
            Network network = new Network(MpiJob.guarded(transport, level), proxy, false);
            long name = duplicates.add(network);
            try {
                return new Bootstrap(network, this).openFirst(settings, transport, level);
            } finally {
                duplicates.allowFreeing(network, name);
            }
        } finally {
            count(-1);
        }
    }

    /** Closing the last communicator must not wait for receivers: one may be blocked on this rank in a plain MPI call, which would deadlock. */
    @Override
    public synchronized void count(int change) {
        openCommunicators += change;
        if (openCommunicators > 0 || ended) {
            return;
        }
        List<Network> networks = duplicates.networks();
        if (!hasFinalizeCallback || !Shutdown.isDelivering(networks)) {
            Shutdown.deliver(proxy, networks);
            if (!hasFinalizeCallback) {
                Shutdown.printProfiles(networks);
            }
            Shutdown.stopUsingMpi(proxy, networks);
        } else if (!proxy.hasBackgroundThread()) {
            handOver(networks);
        }
    }

    /** Without a background thread nothing makes progress after the last close, so this polls until MPI has been given every buffered message. */
    private void handOver(List<Network> networks) {
        boolean interrupted = false;
        long movedNanos = System.nanoTime();
        while (networks.stream().flatMap(network -> network.engines().stream()).anyMatch(Engine::holdsMessagesBack)) {
            long idleNanos = System.nanoTime() - movedNanos;
            if (proxy.poll()) {
                movedNanos = System.nanoTime();
            } else if (idleNanos < Durations.HAND_OVER_NANOS) {
                interrupted |= IdleStrategy.SHARED_CORE.idle(idleNanos);
            } else {
                Log.warn(
                        "the last communicator is closed with buffered messages that nobody is receiving. MPI allows no "
                                + "background thread, so they go on only in MPI.Finalize; ask MPI.InitThread for THREAD_MULTIPLE");
                break;
            }
        }
        Threads.restoreInterrupt(interrupted);
    }

    private synchronized void end() {
        ended = true;
        List<Network> networks = duplicates.networks();
        Failure unfinished = proxy.admitsCurrentThread() ? Shutdown.leave(networks, "ended MPI") : null;
        Shutdown.deliver(proxy, networks);
        Shutdown.awaitPeers(proxy, networks, Durations.GOODBYES_NANOS);
        Shutdown.printProfiles(networks);
        Shutdown.stopUsingMpi(proxy, networks);
        Failure mistake = Shutdown.firstMistake(unfinished == null ? duplicates.lateFailure() : unfinished, networks);
        if (mistake != null) {
            boolean exitsLater = LastHook.add(this);
            Shutdown.report(mistake);
            if (!exitsLater) {
                MpiJob.halt(1);
            }
        }
    }

    @Override
    public boolean isAnyCommunicatorOpen() {
        return false;
    }

    /** The hook is added only after a mistake, which must fail the job once the program has finished its own work. */
    @Override
    public void atExit(LastHook.Cause cause) {
        MpiJob.halt(1);
    }
}
