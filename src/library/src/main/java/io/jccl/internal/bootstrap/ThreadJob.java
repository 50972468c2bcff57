package io.jccl.internal.bootstrap;

import io.jccl.api.AbortedException;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.RankBody;
import io.jccl.internal.comm.OpenCommunicators;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.memory.HeapReserve;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import io.jccl.internal.watchdog.Ranks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs ranks as threads of this JVM, with no MPI. */
public final class ThreadJob {
    private static final int MAX_RANKS = 4096;

    private final RankBody body;
    private final List<Network> networks = new ArrayList<>();
    private final List<Integer> failedRanks = new ArrayList<>();
    private final List<Throwable> failures = new ArrayList<>();
    private final Set<Integer> endedRanks = ConcurrentHashMap.newKeySet();
    private final List<Thread> threads = new ArrayList<>();

    /** No rank begins until all have a thread, or it would wait for ever for one that has none. */
    private final CompletableFuture<Boolean> allStarted = new CompletableFuture<>();

    private ThreadJob(RankBody body) {
        this.body = body;
    }

    /** A world of one rank, for a program that no launcher started. */
    public static Communicator alone(Settings settings) {
        ExternalMpi nothingToEnd = new ExternalMpi(ThreadLevel.MULTIPLE);
        return nothingToEnd.open(ThreadTransport.connect(1)::getFirst, settings);
    }

    public static void run(int ranks, Settings settings, RankBody body) {
        if (ranks < 1 || ranks > MAX_RANKS) {
            throw new IllegalArgumentException("cannot run " + ranks + " ranks in threads; give 1 to " + MAX_RANKS);
        }
        run(ThreadTransport.connect(ranks), rank -> settings, Arguments.present(body, "body"));
    }

    /** Runs one rank on each transport, and returns when all have ended. */
    public static void run(List<Transport> transports, IntFunction<Settings> settingsOfRank, RankBody body) {
        ThreadJob job = new ThreadJob(body);
        for (Transport transport : transports) {
            Settings settings = settingsOfRank.apply(transport.rank());
            Proxy proxy = new Proxy(ThreadLevel.MULTIPLE);
            proxy.setRanksPerCore(Math.max(
                    2, (double) transports.size() / Runtime.getRuntime().availableProcessors()));
            Network network = new Network(transport, proxy, true);
            job.networks.add(network);
            job.threads.add(Thread.ofPlatform()
                    .name("jccl-rank-" + transport.rank())
                    .unstarted(() -> job.runRank(network, settings)));
        }
        Set<Thread> ofJob = new HashSet<>(job.threads);
        ofJob.add(Thread.currentThread());
        for (int rank = 0; rank < transports.size(); rank++) {
            Thread own = job.threads.get(rank);
            job.networks.get(rank).deadlocks().ignoreThreads(thread -> !thread.equals(own) && ofJob.contains(thread));
        }
        // An interrupt from before the job is not about the job.
        boolean interrupted = Thread.interrupted();
        try {
            job.start();
            for (Thread thread : job.threads) {
                thread.join();
            }
        } catch (InterruptedException interrupt) {
            interrupted = true;
            throw job.abort(interrupt);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        job.throwFirstFailure();
    }

    private void start() {
        try {
            threads.forEach(Thread::start);
            allStarted.complete(true);
        } finally {
            allStarted.complete(false);
        }
    }

    private JcclException abort(InterruptedException interrupt) {
        SortedMap<Integer, String> states = new TreeMap<>();
        for (int rank = 0; rank < threads.size(); rank++) {
            String waits = networks.get(rank).describeWaits();
            states.put(
                    rank,
                    !waits.isEmpty()
                            ? "waited in " + waits
                            : endedRanks.contains(rank) ? "had returned" : "was outside jccl");
        }
        Failure failure =
                new Failure(Failure.Kind.ABORTED, "runInThreads was interrupted: " + Ranks.group(states), null);
        networks.forEach(network -> network.engines().forEach(engine -> engine.abort(failure)));
        threads.forEach(Thread::interrupt);
        long startNanos = System.nanoTime();
        try {
            for (Thread thread : threads) {
                thread.join(
                        Duration.ofNanos(Durations.INTERRUPTED_RANKS_NANOS).minusNanos(System.nanoTime() - startNanos));
            }
        } catch (InterruptedException again) {
            interrupt.addSuppressed(again);
        }
        JcclException aborted = failure.toException();
        aborted.addSuppressed(interrupt);
        return aborted;
    }

    private void runRank(Network network, Settings settings) {
        if (!allStarted.join()) {
            return;
        }
        Transport transport = network.transport();
        try {
            RootCommunicator root = new RootCommunicator(network, OpenCommunicators.UNCOUNTED);
            Communicator world = new Bootstrap(network, OpenCommunicators.UNCOUNTED).open(root, settings, transport);
            body.run(world);
            world.close();
            root.close("returned");
        } catch (Throwable thrown) {
            HeapReserve.releaseAfter(thrown);
            boolean isFirst = recordFailure(thrown, transport.rank());
            Failure failure =
                    new Failure(Failure.Kind.ABORTED, "rank " + transport.rank() + " failed: " + thrown, null);
            network.engines().forEach(engine -> engine.abort(failure));
            // The abort ends the ranks that wait in the library, and the interrupt those that sleep or wait outside it.
            if (isFirst) {
                threads.stream()
                        .filter(thread -> !thread.equals(Thread.currentThread()))
                        .forEach(Thread::interrupt);
            }
        } finally {
            endedRanks.add(transport.rank());
            Failure unfinished = Shutdown.leave(List.of(network), "returned");
            Shutdown.awaitPeers(network.proxy(), List.of(network), Proxy.FOREVER);
            Shutdown.printProfiles(List.of(network));
            Shutdown.stopUsingMpi(network.proxy(), List.of(network));
            recordMistake(Shutdown.firstMistake(unfinished, List.of(network)), transport.rank());
        }
    }

    /** Returns whether it is the job's first. */
    private synchronized boolean recordFailure(Throwable thrown, int rank) {
        failedRanks.add(rank);
        failures.add(thrown);
        return failures.size() == 1;
    }

    /** Records a mistake that showed after the last call had returned. Every rank has closed by now, so any thrown failure is known, and takes precedence. */
    private synchronized void recordMistake(@Nullable Failure mistake, int rank) {
        if (mistake != null && failures.isEmpty()) {
            failedRanks.add(rank);
            failures.add(mistake.toException());
        }
    }

    // A rank that is told of another's failure can get here before that rank does.
    private synchronized void throwFirstFailure() {
        if (failures.isEmpty()) {
            return;
        }
        Throwable first = failures.stream()
                .filter(failure -> !(failure instanceof AbortedException
                        || failure instanceof InterruptedException
                        || failure.getCause() instanceof InterruptedException))
                .findFirst()
                .orElse(failures.getFirst());
        String rank = "rank " + failedRanks.get(failures.indexOf(first));
        if (first instanceof RuntimeException || first instanceof Error) {
            JcclException label = new JcclException("thrown on " + rank + " of " + threads.size());
            label.setStackTrace(new StackTraceElement[0]);
            first.addSuppressed(label);
        }
        if (first instanceof RuntimeException unchecked) {
            throw unchecked;
        } else if (first instanceof Error error) {
            throw error;
        }
        throw new JcclException(rank + " threw " + first, first);
    }
}
