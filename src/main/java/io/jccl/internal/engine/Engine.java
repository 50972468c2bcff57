package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.HeaderMismatch;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.connection.Withdrawn;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.proxy.Agent;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.watchdog.Watchdog;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that is pending on one communicator, under one lock: its collectives, its messages, and the watchdog over both.
 * Callers and the proxy take turns to drive it.
 */
public final class Engine implements Agent {

    /** How long a waiter keeps the lock while work moves, and so keeps out other threads and the watchdog. */
    private static final int MAX_ROUNDS_LOCKED = 256;

    private final Network network;
    private final Proxy proxy;
    private final Connections connections;
    private final SpinLock lock = new SpinLock();
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final Tracer.@Nullable Rows trace;
    private final Watchdog watchdog;

    private final LifeCycle lifeCycle;
    private final Burst burst = new Burst();
    private volatile boolean busy;

    private Engine(
            Network network, Connections connections, int workers, long timeoutNanos, Tracer.@Nullable Rows trace) {
        this.network = network;
        this.proxy = network.proxy();
        this.connections = connections;
        this.calls = new CallQueue(connections, proxy.workers(), workers, trace, this::checkPeersStayed);
        this.trace = trace;
        this.mailbox = new Mailbox(connections);
        this.watchdog = new Watchdog(connections, network.controlPlane(), calls, mailbox, timeoutNanos);
        this.lifeCycle = new LifeCycle(calls, mailbox, watchdog);
    }

    public static Engine open(
            Network network, Connections connections, int workers, long timeoutNanos, Tracer.@Nullable Rows trace) {
        Engine engine = new Engine(network, connections, workers, timeoutNanos, trace);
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
        return lifeCycle.closeProtocol() != null;
    }

    public void checkOpen() {
        if (isClosed()) {
            throw new IllegalStateException("this communicator is closed; make a new one, or close it later");
        }
    }

    /** Takes the lock for a new operation, or throws if the communicator can take none. */
    public void enter() {
        proxy.checkCurrentThread();
        lock.lock();
        if (!lifeCycle.isRunning()) {
            refuse();
        }
    }

    /** Starts an operation, between {@link #enter} and leaving. It never blocks. */
    @OutOfLine
    public void submit(Operation<?> operation, Completion completion) {
        operation.start(completion);
        watchdog.noteProgress();
        try {
            if (lifeCycle.failure() != null) {
                operation.finish(lifeCycle.failure());
            } else if (operation instanceof Call call) {
                calls.submit(call);
            } else if (operation instanceof Send send) {
                mailbox.submit(send);
            } else {
                mailbox.submit((Receive) operation);
            }
        } catch (RuntimeException | Error thrown) {
            lifeCycle.failLocally(thrown);
            operation.finish(lifeCycle.failure());
        }
    }

    /**
     * Starts a collective whose caller will wait, between {@link #enter} and leaving. Returns true if it is over already,
     * as a short one mostly is; its completion is then not used.
     */
    @OutOfLine
    public boolean runOrSubmit(Call call, Completion completion) {
        watchdog.noteProgress();
        call.start(completion);
        try {
            return calls.runOrSubmit(call, busy ? 0 : proxy.spins());
        } catch (RuntimeException | Error thrown) {
            lifeCycle.failLocally(thrown);
            return false;
        }
    }

    /** Leaves after a call that is over already. */
    public void leaveAfterRun() {
        if (busy) {
            leave();
        } else {
            lock.unlock();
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

    /** Leaves after submitting a request. One of a burst may be left for the next, a wait or the proxy to start. */
    public void leaveAfter(Operation<?> submitted) {
        if (burst.defers(submitted)) {
            leaveUntouched();
        } else {
            leave();
        }
    }

    public void leaveUntouched() {
        unlock();
        wakeIfPending();
    }

    /** Leaves, and waits. A short wait ends without the lock ever being dropped. */
    @OutOfLine
    public void leaveAndAwait(Awaited awaited) {
        try {
            burst.end();
            int spins = proxy.spins();
            int idleRounds = 0;
            int rounds = 0;
            do {
                if (!work(idleRounds == 0 ? spins : 0)) {
                    idleRounds++;
                    Thread.onSpinWait();
                }
            } while (!awaited.isDone() && idleRounds <= spins && ++rounds < MAX_ROUNDS_LOCKED);
        } finally {
            unlock();
        }
        if (!awaited.isDone()) {
            proxy.await(this, awaited, Proxy.FOREVER);
        } else {
            wakeIfPending();
        }
    }

    /** Waits for requests of this communicator or of others, and returns whether they finished in time. */
    boolean await(Awaited awaited, long limitNanos) {
        proxy.checkCurrentThread();
        if (limitNanos == Proxy.FOREVER && lock.tryLock()) {
            leaveAndAwait(awaited);
            return true;
        }
        return proxy.await(this, awaited, limitNanos);
    }

    /** Submits a probe, and withdraws it again unless a message has come. */
    public void tryProbe(Receive probe) {
        if (proxy.admitsCurrentThread()) {
            proxy.poll();
        }
        enter();
        try {
            collect();
            probe.start(new Completion());
            mailbox.submit(probe);
            mailbox.cancel(probe);
        } finally {
            unlock();
        }
    }

    /** Runs {@code action} while no operation can change. */
    public boolean locked(BooleanSupplier action) {
        lock.lock();
        try {
            return action.getAsBoolean();
        } finally {
            unlock();
        }
    }

    /** A request that its group has not yet started is not the receive's completion, and needs no withdrawing. */
    @SuppressWarnings("ReferenceEquality")
    boolean cancel(Receive receive, Completion request) {
        return locked(() -> {
            if (request.isDone()) {
                return false;
            } else if (receive.completion() == request) {
                return mailbox.cancel(receive);
            }
            request.finish(null);
            return true;
        });
    }

    /** Never waits: if another thread is inside, that one finds the request. */
    public void abort(Failure reason) {
        if (lifeCycle.requestAbort(reason)) {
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
    @OutOfLine
    public @Nullable Failure close(String reason) {
        proxy.checkCurrentThread();
        lock.lock();
        try {
            if (isClosed()) {
                return null;
            }
            work();
            lifeCycle.close(reason);
            work();
            if (trace != null) {
                trace.close();
            }
            return lifeCycle.unseenFailure();
        } finally {
            unlock();
            wakeIfPending();
        }
    }

    /** Ends a communicator that some ranks may never have made, and so waits for no goodbye. Its tags stay taken. */
    public void discard(Failure reason) {
        abort(reason);
        close("gave up");
        network.release(connections.address(connections.rank()), false);
        network.remove(this);
    }

    /** Whether it is closed, but still has messages to deliver. */
    boolean isDelivering() {
        return isClosed() && busy;
    }

    @Override
    public boolean isBusy() {
        return busy || lifeCycle.hasUnservedAbort();
    }

    @Override
    public boolean progress() {
        if (!lock.tryLock()) {
            return false;
        }
        try {

            return work();
        } finally {
            unlock();
        }
    }

    @Override
    @OutOfLine
    public boolean tick(long nowNanos) {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            watchdog.listen();
            CloseProtocol closing = lifeCycle.closeProtocol();
            if (closing != null) {
                return tickClosed(closing);
            }
            boolean moved = lifeCycle.failure() == null && collect();
            moved |= work();
            if (lifeCycle.failure() == null) {
                mailbox.failOrphans();
                Failure found = watchdog.check(nowNanos);
                if (found != null) {
                    lifeCycle.fail(found);
                }
            }
            return moved;
        } catch (JcclException fromMpi) {
            lifeCycle.failLocally(fromMpi);
            return true;
        } finally {
            unlock();
        }
    }

    @OutOfLine
    private boolean collect() {
        try {
            return mailbox.collect();
        } catch (Withdrawn withdrawn) {
            return false;
        }
    }

    @OutOfLine
    private boolean tickClosed(CloseProtocol leaving) {
        boolean moved = leaving.tick();
        if (leaving.takeRelease()) {
            network.release(connections.address(connections.rank()), leaving.isClean());
            connections.free();
            network.remove(this);
        }
        return moved;
    }

    private boolean work() {
        return work(0);
    }

    @OutOfLine
    private boolean work(int spins) {
        try {
            if (!lifeCycle.isRunning()) {
                return lifeCycle.windDown();
            }
            boolean moved = calls.isBusy() && calls.progress(mailbox.isBusy() ? 0 : spins);
            moved |= mailbox.isBusy() && mailbox.progress();
            if (moved) {
                watchdog.noteProgress();
            }
            return moved;
        } catch (HeaderMismatch mismatch) {
            watchdog.onMismatch(mismatch);
        } catch (Withdrawn withdrawn) {
            return false;
        } catch (RuntimeException | Error thrown) {
            lifeCycle.failLocally(thrown);
        }
        return true;
    }

    private void checkPeersStayed() {
        if (watchdog.isRunningCallAbandoned()) {
            throw new Withdrawn();
        }
    }

    private void refuse() {
        try {
            checkOpen();
            work();
            throw requireNonNull(lifeCycle.failure()).forLaterCall().toException();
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
        lock.unlock();
    }
}
