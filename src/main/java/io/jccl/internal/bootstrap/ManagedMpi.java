package io.jccl.internal.bootstrap;

import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.engine.Network;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An MPI that the library started, and so must end. One thread of ours does both, as MPI demands, whichever threads
 * the program uses.
 */
final class ManagedMpi {
    /** How long a rank that calls {@code System.exit} with a communicator open waits to see if all ranks are doing so. */
    private static final long EXIT_GRACE_NANOS = 2_000_000_000;

    private static final long LAST_GOODBYES_NANOS = 10_000_000_000L;

    private final CompletableFuture<Transport> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> mayFinish = new CompletableFuture<>();
    private final AtomicInteger openCommunicators = new AtomicInteger();
    private final Binding binding;
    private final Thread thread;
    private final Transport world;
    private final ThreadLevel level;
    private final Network network;
    private final Bootstrap root;

    /** {@code meanwhile} runs on the caller's thread while MPI starts, which is mostly waiting. */
    ManagedMpi(Binding binding, ThreadLevel wanted, Runnable meanwhile) {
        this.binding = binding;
        thread = Threads.startDaemon("jccl-mpi", () -> runMpi(binding, wanted));
        meanwhile.run();
        try {
            world = started.join();
        } catch (CompletionException failure) {
            Throwable cause = failure.getCause();
            throw new JcclException(
                    cause instanceof JcclException ? String.valueOf(cause.getMessage()) : "MPI did not start: " + cause,
                    cause);
        }
        level = binding.threadLevel();
        network = new Network(MpiJob.guarded(world, level), new Proxy(ThreadLevel.MULTIPLE), true);
        root = new Bootstrap(network, change -> openCommunicators.addAndGet(change));
        Runtime.getRuntime().addShutdownHook(new Thread(this::exit, "jccl-exit"));
    }

    Binding binding() {
        return binding;
    }

    Communicator open(Settings settings) {
        return root.open(settings, MpiJob.guarded(Bindings.forData(world, settings), level));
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

    // MPI_Finalize waits for every rank. Skipping it makes the launcher end the others, which is right only for a
    // rank that is bailing out while they still work.
    private void exit() {
        boolean bailingOut = openCommunicators.get() > 0 && isExitExplicit();
        Proxy proxy = network.proxy();
        List<Network> networks = List.of(network);
        Shutdown.leave(networks, "exited");
        if (bailingOut && !Shutdown.awaitPeers(proxy, networks, EXIT_GRACE_NANOS)) {
            return;
        }
        Shutdown.deliver(proxy, networks);
        // A goodbye may have been lost while some rank's heap was full. Those of the root are all sent at exit.
        proxy.await(null, root::hasEveryoneLeft, Proxy.FOREVER);
        Shutdown.awaitPeers(proxy, networks, LAST_GOODBYES_NANOS);
        Shutdown.letGo(proxy, networks);
        mayFinish.complete(true);
        Threads.join(thread);
    }

    /** Whether {@code System.exit} or a signal is ending the JVM, rather than the return of its last thread. */
    private static boolean isExitExplicit() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .noneMatch(frame -> frame.getClassName().equals("java.lang.Shutdown")
                        && frame.getMethodName().equals("shutdown"));
    }
}
