package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.Disagreement;
import io.jccl.internal.link.Links;
import io.jccl.internal.link.Withdrawn;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.message.Mailbox;
import io.jccl.internal.message.Receive;
import io.jccl.internal.message.Send;
import io.jccl.internal.proxy.Agent;
import io.jccl.internal.proxy.Awaited;
import io.jccl.internal.proxy.Failure;
import io.jccl.internal.proxy.Gate;
import io.jccl.internal.proxy.Operation;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.reduce.CombinerException;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.watch.Watch;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that is pending on one communicator, under one lock: its collectives, its messages, and the watch over both.
 * Callers and the proxy take turns to drive it.
 */
public final class Engine implements Agent {
    private static final Failure CLOSED =
            Failure.of("the communicator was closed while this operation was pending; await requests before close()");

    private final Network network;
    private final Proxy proxy;
    private final Links links;
    private final Gate gate = new Gate();
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final Tracer.@Nullable Rows trace;
    private final Watch watch;

    private volatile boolean busy;
    private volatile @Nullable Failure abortRequest;
    private volatile @Nullable Farewell farewell;
    private @Nullable Failure failure;

    private Engine(Network network, Links links, int workers, long timeoutNanos, Tracer.@Nullable Rows trace) {
        this.network = network;
        this.proxy = network.proxy();
        this.links = links;
        this.calls = new CallQueue(links, proxy.workers(), workers, trace, this::checkPeersStayed);
        this.trace = trace;
        this.mailbox = new Mailbox(links);
        this.watch = new Watch(links, network.board(), calls, mailbox, timeoutNanos);
    }

    public static Engine open(
            Network network, Links links, int workers, long timeoutNanos, Tracer.@Nullable Rows trace) {
        Engine engine = new Engine(network, links, workers, timeoutNanos, trace);
        network.add(engine);
        return engine;
    }

    public Proxy proxy() {
        return proxy;
    }

    /** Null unless the job is traced. */
    public Tracer.@Nullable Rows trace() {
        return trace;
    }

    public boolean isClosed() {
        return farewell != null;
    }

    public void checkOpen() {
        if (isClosed()) {
            throw new IllegalStateException("this communicator is closed; make a new one, or close it later");
        }
    }

    /** Takes the lock for a new operation, or throws if the communicator can take none. */
    public void enter() {
        proxy.checkCurrentThread();
        gate.lock();
        if (farewell != null || failure != null || abortRequest != null) {
            refuse();
        }
    }

    /** Starts an operation, between {@link #enter} and leaving. It never blocks. */
    public void submit(Operation<?> operation) {
        watch.stir();
        try {
            if (failure != null) {
                operation.finish(failure);
            } else if (operation instanceof Call call) {
                calls.submit(call);
            } else if (operation instanceof Send send) {
                mailbox.submit(send);
            } else {
                mailbox.submit((Receive) operation);
            }
        } catch (RuntimeException | Error thrown) {
            failLocally(thrown);
            operation.finish(failure);
        }
    }

    /** Gets what was submitted under way, and leaves it to the proxy. */
    public void leave() {
        try {
            work();
        } finally {
            unlock();
        }
        wakeIfPending();
    }

    /** Leaves, and waits. A short wait ends without the lock ever being dropped. */
    public void leaveAndAwait(Awaited awaited) {
        try {
            int spins = proxy.spins();
            for (int round = 0; round == 0 || (round <= spins && !awaited.isDone()); round++) {
                if (!work(round == 0 ? spins : 0)) {
                    Thread.onSpinWait();
                }
            }
        } finally {
            unlock();
        }
        if (!awaited.isDone()) {
            proxy.await(this, awaited, Proxy.FOREVER);
        } else {
            wakeIfPending();
        }
    }

    /** Submits a probe, and withdraws it again unless a message has come. */
    public void tryProbe(Receive probe) {
        if (proxy.admitsCurrentThread()) {
            proxy.poll();
        }
        enter();
        try {
            collect();
            mailbox.submit(probe);
            mailbox.cancel(probe);
        } finally {
            unlock();
        }
    }

    /** Runs {@code action} while no operation can change. */
    public boolean locked(BooleanSupplier action) {
        gate.lock();
        try {
            return action.getAsBoolean();
        } finally {
            unlock();
        }
    }

    boolean cancel(Receive receive) {
        return locked(() -> mailbox.cancel(receive));
    }

    /** Never waits: if another thread is inside, that one finds the request. */
    public void abort(Failure reason) {
        if (abortRequest == null && !isClosed()) {
            reason.markSeen();
            abortRequest = reason;
            if (proxy.admitsCurrentThread()) {
                progress();
            }
            proxy.wake();
        }
    }

    /**
     * Fails what is pending and says goodbye, without waiting. Returns a failure that the program has not seen.
     *
     * @param reason completes "rank 3 …" in what peers are told
     */
    public @Nullable Failure close(String reason) {
        proxy.checkCurrentThread();
        gate.lock();
        try {
            if (farewell != null) {
                return null;
            }
            work();
            Failure unseen = failure == null ? watch.unseenFailure() : null;
            if (unseen != null) {
                fail(unseen);
            }
            boolean interrupted = calls.isBusy();
            calls.close(CLOSED);
            farewell = new Farewell(mailbox, watch, reason, CLOSED, failure == null && !interrupted);
            work();
            if (trace != null) {
                trace.close();
            }
            return failure == null || failure.isSeen() ? null : failure;
        } finally {
            unlock();
            wakeIfPending();
        }
    }

    /** Ends a communicator that some ranks may never have made, and so waits for no goodbye. Its tags stay taken. */
    public void discard(Failure reason) {
        abort(reason);
        close("gave up");
        network.release(links.address(links.rank()), false);
        network.remove(this);
    }

    /** Whether it is closed, but still has messages to deliver. */
    boolean isDelivering() {
        return isClosed() && busy;
    }

    @Override
    public boolean isBusy() {
        return busy || (abortRequest != null && failure == null && farewell == null);
    }

    @Override
    public boolean progress() {
        if (!gate.tryLock()) {
            return false;
        }
        try {

            return work();
        } finally {
            unlock();
        }
    }

    @Override
    public boolean tick(long nowNanos) {
        if (!gate.tryLock()) {
            return false;
        }
        try {
            watch.listen();
            Farewell leaving = farewell;
            if (leaving != null) {
                return tickClosed(leaving);
            }
            boolean moved = failure == null && collect();
            moved |= work();
            if (failure == null) {
                mailbox.failOrphans();
                Failure found = watch.check(nowNanos);
                if (found != null) {
                    fail(found);
                }
            }
            return moved;
        } catch (JcclException fromMpi) {
            failLocally(fromMpi);
            return true;
        } finally {
            unlock();
        }
    }

    private boolean collect() {
        try {
            return mailbox.collect();
        } catch (Withdrawn withdrawn) {
            return false;
        }
    }

    private boolean tickClosed(Farewell leaving) {
        boolean moved = leaving.tick();
        if (leaving.takeRelease()) {
            network.release(links.address(links.rank()), leaving.isClean());
            links.free();
            network.remove(this);
        }
        return moved;
    }

    private boolean work() {
        return work(0);
    }

    private boolean work(int spins) {
        try {
            Farewell leaving = farewell;
            Failure aborted = abortRequest;
            if (leaving != null) {
                return leaving.progress();
            } else if (aborted != null) {
                fail(aborted);
                return false;
            }
            boolean moved = !watch.isInquiring() && calls.progress(spins);
            moved |= mailbox.isBusy() && mailbox.progress();
            if (moved) {
                watch.stir();
            }
            return moved;
        } catch (Disagreement disagreement) {
            watch.disagree(disagreement);
        } catch (Withdrawn withdrawn) {
            return false;
        } catch (RuntimeException | Error thrown) {
            failLocally(thrown);
        }
        return true;
    }

    private void checkPeersStayed() {
        if (watch.isRunningCallAbandoned()) {
            throw new Withdrawn();
        }
    }

    private void failLocally(Throwable thrown) {
        boolean explained = thrown instanceof CombinerException || thrown instanceof MemoryGoneException;
        String where = calls.isBusy() ? watch.describeRunning() + ": " : "";
        fail(new Failure(
                Failure.Kind.OTHER,
                where + (explained ? thrown.getMessage() : thrown.toString()),
                explained ? thrown.getCause() : thrown));
    }

    // Peers hear first: they must not trust this rank's memory once its caller has it back.
    private void fail(Failure reason) {
        if (failure == null) {
            failure = reason;
            try {
                watch.report(reason);
            } catch (JcclException unsent) {
                Log.warn("peers could not be told of a failure: " + unsent.getMessage());
            }
            calls.close(reason);
            mailbox.close(reason);
        }
    }

    private void refuse() {
        try {
            checkOpen();
            work();
            throw requireNonNull(failure).forLaterCall().toException();
        } finally {
            unlock();
            wakeIfPending();
        }
    }

    private void wakeIfPending() {
        if (isBusy() || network.isBusy()) {
            proxy.wake();
        }
    }

    private void unlock() {
        boolean pending = calls.isBusy() || mailbox.isBusy();
        if (busy != pending) {
            busy = pending;
        }
        gate.unlock();
    }
}
