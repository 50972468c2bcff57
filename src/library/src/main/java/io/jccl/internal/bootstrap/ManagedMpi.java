package io.jccl.internal.bootstrap;

import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.internal.comm.OpenCommunicators;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An MPI that the library started, and so must end. One thread of ours does both, as MPI demands, whichever threads
 * the program uses.
 */
final class ManagedMpi implements OpenCommunicators {
    /** How long a rank that is made to exit with a communicator open waits to see if all ranks are doing so. */
    private static final long EXIT_GRACE_NANOS = 2_000_000_000;

    private static final long LAST_GOODBYES_NANOS = 10_000_000_000L;
    private static final Duration FINALIZE_WITH_SILENT_PEER = Duration.ofSeconds(20);

    private final CompletableFuture<Transport> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> mayFinish = new CompletableFuture<>();
    private final AtomicInteger openCommunicators = new AtomicInteger();
    private final Thread thread;
    private final Transport world;
    private final ThreadLevel level;
    private final Network network;
    private final Bootstrap root;

    /** False if MPI was started inside a shutdown hook. It then ends with the last communicator. */
    private final boolean endsWithJvm;

    /** A dead peer says no goodbye, so there is a limit under a {@code timeout}, and where a job outlives its ranks. */
    private volatile long goodbyeLimitNanos = Launcher.survivesDeadRanks() ? LAST_GOODBYES_NANOS : Proxy.FOREVER;

    private volatile boolean ended;

    ManagedMpi(Binding binding, ThreadLevel wanted) {
        Rehearsal rehearsal = Rehearsal.start();
        thread = Threads.startDaemon("jccl-mpi", () -> runMpi(binding, wanted));
        // This thread only waits: MPI_Init calls setenv, which can crash a thread that is in getenv.
        try {
            world = started.join();
        } catch (CompletionException failure) {
            Throwable cause = failure.getCause();
            throw new JcclException(
                    cause instanceof JcclException ? String.valueOf(cause.getMessage()) : "MPI did not start: " + cause,
                    cause);
        } finally {
            rehearsal.await();
        }
        CrashHandler.install(binding);
        Handshake.run(world);
        level = binding.threadLevel();
        network = new Network(MpiJob.guarded(world, level), new Proxy(ThreadLevel.MULTIPLE), true);
        root = new Bootstrap(network, this);
        endsWithJvm = LastHook.add(this::isAnyOpen, this::end);
    }

    Communicator open(Settings settings) {
        if (ended) {
            throw new IllegalStateException(
                    "MPI has ended with the JVM's shutdown, and cannot start again; keep a communicator open for as long as you need one");
        }
        goodbyeLimitNanos = Math.min(goodbyeLimitNanos, Math.max(settings.timeoutNanos(), LAST_GOODBYES_NANOS));
        return root.open(settings, MpiJob.guarded(Bindings.forData(world, settings), level));
    }

    @Override
    public void count(int change) {
        if (openCommunicators.addAndGet(change) == 0 && !endsWithJvm) {
            end(LastHook.Cause.RETURN);
        }
    }

    private boolean isAnyOpen() {
        return openCommunicators.get() > 0;
    }

    private void runMpi(Binding binding, ThreadLevel wanted) {
        try {
            binding.start(wanted);
            if (binding.threadLevel() == ThreadLevel.ONE_THREAD) {
                throw new JcclException("this MPI library has no thread support; use one built with it");
            }
            started.complete(Bindings.checkedWorld(binding.duplicateWorld()));
        } catch (RuntimeException | Error failure) {
            started.completeExceptionally(failure);
            return;
        }
        if (mayFinish.join()) {
            binding.finish();
        }
    }

    private void end(LastHook.Cause cause) {
        ended = true;
        boolean bailingOut = cause != LastHook.Cause.RETURN && isAnyOpen();
        List<Network> networks = List.of(network);
        root.close("exited");
        if (cause == LastHook.Cause.SIGNAL) {
            // What a signal cuts short is no mistake of the program's.
            network.engines().forEach(engine -> engine.shutDown("exited"));
        }
        Failure unfinished = Shutdown.leave(networks, "exited");
        // MPI_Finalize waits for every rank. Skipping it makes the launcher end the others and fail the job, which is
        // right
        // only for a rank that is bailing out while they still work.
        if (bailingOut && !Shutdown.awaitPeers(network.proxy(), networks, EXIT_GRACE_NANOS)) {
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
        // The root's goodbyes are all sent at exit. Another's may have been lost while some rank's heap was full.
        boolean everyoneLeft = root.hasEveryoneLeft();
        if (everyoneLeft) {
            Shutdown.awaitPeers(proxy, networks, LAST_GOODBYES_NANOS);
        }
        boolean peerSilent = !everyoneLeft && Shutdown.isPeerSilent(networks);
        Shutdown.letGo(proxy, networks);
        mayFinish.complete(true);
        if (!peerSilent) {
            Threads.join(thread);
        } else if (!hasFinishedWithin(FINALIZE_WITH_SILENT_PEER)) {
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
