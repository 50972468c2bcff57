package io.jccl.internal.bootstrap;

import io.jccl.api.AbortedException;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.RankBody;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Runs ranks as threads of this JVM, with no MPI. */
public final class ThreadJob {
    private static final int MAX_RANKS = 4096;

    private final RankBody body;
    private final List<Throwable> failures = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();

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
            job.threads.add(Thread.ofPlatform()
                    .name("jccl-rank-" + transport.rank())
                    .unstarted(() -> job.runRank(transport, settings)));
        }
        job.threads.forEach(Thread::start);
        job.threads.forEach(Threads::join);
        job.throwFirstFailure();
    }

    private void runRank(Transport transport, Settings settings) {
        Network network = new Network(transport, new Proxy(ThreadLevel.MULTIPLE));
        try {
            Communicator world = new Bootstrap(network, change -> {}).open(settings, transport);
            body.run(world);
            world.close();
        } catch (Throwable thrown) {
            recordFailure(thrown);
            Failure failure =
                    new Failure(Failure.Kind.ABORTED, "rank " + transport.rank() + " failed: " + thrown, null);
            network.engines().forEach(engine -> engine.abort(failure));
        } finally {
            Shutdown.leave(List.of(network), "returned");
            Shutdown.awaitPeers(network.proxy(), List.of(network), Proxy.FOREVER);
            Shutdown.letGo(network.proxy(), List.of(network));
        }
    }

    // The interrupt ends ranks that sleep or wait outside the library. The abort ends those inside it.
    private synchronized void recordFailure(Throwable thrown) {
        failures.add(thrown);
        if (failures.size() == 1) {
            threads.stream()
                    .filter(thread -> !thread.equals(Thread.currentThread()))
                    .forEach(Thread::interrupt);
        }
    }

    // A rank that is told of another's failure can get here before that rank does.
    private synchronized void throwFirstFailure() {
        if (failures.isEmpty()) {
            return;
        }
        Throwable first = failures.stream()
                .filter(failure -> !(failure instanceof AbortedException || failure instanceof InterruptedException))
                .findFirst()
                .orElse(failures.getFirst());
        if (first instanceof RuntimeException unchecked) {
            throw unchecked;
        } else if (first instanceof Error error) {
            throw error;
        }
        throw new JcclException("a rank threw " + first, first);
    }
}
