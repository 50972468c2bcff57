package io.jccl.internal.bootstrap;

import io.jccl.api.Communicator;
import io.jccl.internal.comm.OpenCommunicators;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.engine.Network;
import io.jccl.internal.log.Log;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.ffm.Launcher;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** An MPI that the library started, and so must end. */
final class ManagedMpi implements OpenCommunicators, LastHook.Action {

    private final AtomicInteger openCommunicators = new AtomicInteger();
    private final MpiThread thread;
    private final Transport world;
    private final ThreadLevel level;
    private final Network network;
    private final RootCommunicator root;
    private final Bootstrap bootstrap;
    private boolean isFirstInit = true;

    /** False if MPI was started inside a shutdown hook. It then ends with the last communicator. */
    private volatile boolean endsWithJvm = true;

    /** How long exit waits for the peers to exit too. A dead peer never does, so the wait is bounded if there is a {@code timeout}, or if the launcher lets a job survive a rank. */
    private volatile long goodbyeLimitNanos =
            Launcher.survivesDeadRanks() ? Durations.LAST_GOODBYES_NANOS : Proxy.FOREVER;

    private volatile boolean ended;

    ManagedMpi(Binding binding, ThreadLevel wanted) {
        thread = new MpiThread(binding, wanted);
        Rehearsal rehearsal = Rehearsal.begin();
        try {
            world = thread.startMpi();
        } finally {
            // Two threads that initialise the same classes could deadlock.
            rehearsal.end();
        }
        CrashHandler.install(binding);
        Handshake.run(world);
        level = binding.threadLevel();
        network = new Network(MpiJob.guarded(world, level), new Proxy(ThreadLevel.MULTIPLE), true);
        root = new RootCommunicator(network, this);
        bootstrap = new Bootstrap(network, this);
    }

    synchronized Communicator open(Settings settings) {
        if (ended) {
            throw new IllegalStateException(
                    "MPI has ended with the JVM's shutdown, and cannot start again; keep a communicator open for as long as you need one");
        }
        goodbyeLimitNanos =
                Math.min(goodbyeLimitNanos, Math.max(settings.timeoutNanos(), Durations.LAST_GOODBYES_NANOS));
        if (!isFirstInit) {
            return bootstrap.open(root, settings, MpiJob.guarded(Bindings.forData(world, settings), level));
        }
        isFirstInit = false;
        try {
            return bootstrap.openFirst(settings, world, level);
        } finally {
            // The first init cannot be aborted, so the hook must not end MPI while that is under way.
            endsWithJvm = LastHook.add(this);
        }
    }

    @Override
    public void count(int change) {
        if (openCommunicators.addAndGet(change) == 0 && !endsWithJvm) {
            atExit(LastHook.Cause.RETURN);
        }
    }

    @Override
    public boolean isAnyCommunicatorOpen() {
        return openCommunicators.get() > 0;
    }

    @Override
    public void atExit(LastHook.Cause cause) {
        ended = true;
        boolean exitsEarly = cause != LastHook.Cause.RETURN && isAnyCommunicatorOpen();
        List<Network> networks = List.of(network);
        root.close("exited");
        if (cause == LastHook.Cause.SIGNAL) {
            // Operations that a signal interrupts are not the program's mistake, so they are not reported.
            network.engines().forEach(engine -> engine.shutDown("exited"));
        }
        Failure unfinished = Shutdown.leave(networks, "exited");
        // MPI_Finalize waits for every rank. Skipping it makes the launcher end the others and fail the job, which is
        // right only for a rank that exits early while they still work.
        if (exitsEarly && !Shutdown.awaitPeers(network.proxy(), networks, Durations.EXIT_GRACE_NANOS)) {
            Shutdown.printProfiles(networks);
            if (unfinished != null && unfinished.kind() == Failure.Kind.MISMATCH) {
                Shutdown.report(unfinished);
            }
            return;
        }
        finish(networks);
        Failure mistake = Shutdown.firstMistake(unfinished, networks);
        if (mistake != null) {
            try {
                Shutdown.report(mistake);
            } finally {
                MpiJob.halt(1);
            }
        }
    }

    /** Past the limit on goodbyes, MPI_Finalize still waits for the peers that are alive. */
    private void finish(List<Network> networks) {
        Proxy proxy = network.proxy();
        Shutdown.deliver(proxy, networks);
        Shutdown.awaitUnlessPeerSilent(proxy, networks, root::hasEveryoneLeft, goodbyeLimitNanos);
        // Only the root communicator's goodbyes are sure to come.
        // Another communicator's may have been lost while a rank's heap was full.
        boolean everyoneLeft = root.hasEveryoneLeft();
        if (everyoneLeft) {
            Shutdown.awaitPeers(proxy, networks, Durations.LAST_GOODBYES_NANOS);
        }
        boolean peerSilent = !everyoneLeft && Shutdown.isPeerSilent(networks);
        Shutdown.printProfiles(networks);
        Shutdown.stopUsingMpi(proxy, networks);
        thread.finishMpi();
        if (!peerSilent) {
            Threads.join(thread);
        } else if (!hasFinishedWithin(Duration.ofNanos(Durations.FINALIZE_NANOS))) {
            Log.warn("rank " + world.rank() + " exits without ending MPI, because a rank that it waited for until the "
                    + "timeout has still not ended. The launcher may now end the other ranks");
        }
    }

    private boolean hasFinishedWithin(Duration limit) {
        try {
            return thread.join(limit);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
