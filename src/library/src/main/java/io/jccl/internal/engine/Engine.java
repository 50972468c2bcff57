package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.HeaderMismatch;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.connection.Withdrawn;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.log.Log;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.memory.HeapReserve;
import io.jccl.internal.memory.Pin;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Listener;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.profile.Row;
import io.jccl.internal.proxy.Agent;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.watchdog.RankWaits;
import io.jccl.internal.watchdog.Survivors;
import io.jccl.internal.watchdog.Watchdog;
import java.util.BitSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that is pending on one communicator, under one lock: its collectives, its messages, and the watchdog over both.
 * Callers and the proxy take turns to drive it.
 *
 * <p>The lock never leaves this class. An operation is {@linkplain #run(Call) run} or {@linkplain #start started}, and a request
 * is later {@linkplain #await awaited}. Both ways first try to finish it on the spot, which mostly works for a short one.
 *
 * <p>Whatever is thrown while an operation is pending fails the communicator, because the caller may free its memory next.
 */
public final class Engine extends Agent {

    /** How long a waiter keeps the lock while work moves, and so keeps out other threads and the watchdog. */
    private static final int MAX_POLLS_LOCKED = 256;

    private static final Failure CLOSED =
            Failure.of("the communicator was closed while this operation was pending; await requests before close()");
    private static final Failure SHUT_DOWN = new Failure(
            Failure.Kind.ABORTED,
            "this rank is being shut down: by a signal, as when the launcher ends a job that has lost a rank, or because its program has ended",
            null);

    private final Network network;
    private final Proxy proxy;
    private final Connections connections;
    private final SpinLock lock = new SpinLock();
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final Tracer.@Nullable Rows trace;
    private final Watchdog watchdog;

    private final CallOrder callOrder;
    private final LifeCycle lifeCycle;
    private final @Nullable WaitTrace waitTrace;
    private final @Nullable CallProfile profile;
    private final CloseCheck closeCheck;
    private final Mistakes mistakes;
    private final Burst burst = new Burst();
    private volatile boolean busy;
    private volatile @Nullable Runnable beforeClosing;
    private long nextInspectionNanos = System.nanoTime();

    private Engine(Network network, Connections connections, EngineOptions options) {
        this.network = network;
        this.proxy = network.proxy();
        this.connections = connections;
        this.trace = options.trace();
        this.mistakes = options.mistakes();
        this.calls = new CallQueue(connections, proxy.workers(), options.workers(), trace);
        this.mailbox = new Mailbox(connections, this::reportCredit, mistakes, !proxy.hasBackgroundThread());
        this.watchdog = new Watchdog(
                connections,
                network.controlPlane(),
                network.deadlocks(),
                calls,
                mailbox,
                options.timeoutNanos(),
                mistakes);
        this.callOrder = new CallOrder(this, network.pendingMemory());
        this.waitTrace = trace == null ? null : new WaitTrace(trace);
        this.profile = options.profiled() ? new CallProfile(network.profile()) : null;
        this.closeCheck = new CloseCheck(mailbox, watchdog.departures(), connections.rank(), mistakes);
        this.lifeCycle = new LifeCycle(network, connections, calls, mailbox, callOrder, watchdog, closeCheck);
    }

    /** Collective, and before the first call. */
    public void openCollNet() {
        connections.openCollNet();
    }

    public static Engine open(Network network, Connections connections, EngineOptions options) {
        Engine engine = new Engine(network, connections, options);
        connections.whenSlotsAreWanted(engine::releaseSlotsIfIdle);
        network.add(engine);
        if (options.timeoutNanos() != Proxy.FOREVER) {
            network.proxy().stayResponsive(options.timeoutNanos());
        }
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
        return lifeCycle.isClosed();
    }

    public void checkOpen() {
        if (isClosed()) {
            throw new IllegalStateException("this communicator is closed; make a new one, or close it later");
        }
    }

    /** Names what to run, without the lock, just before the program or its normal end closes this communicator. */
    public void runBeforeClosing(Runnable lastCalls) {
        beforeClosing = lastCalls;
    }

    /** Runs a collective to its end. Its completion then has any failure. */
    public void run(Call call) {
        enter();
        IllegalArgumentException refusal;
        try {
            if (profile != null) {
                profile.begin(call);
            }
            refusal = callOrder.admit(call);
            if (refusal == null && !tryNow(call, busy ? 0 : proxy.spins())) {
                leaveAndAwait(call.completion(), call.source(), call.target(rank()));
            } else if (busy) {
                leave();
            } else {
                endTiming();
                lock.unlock();
            }
        } catch (Throwable thrown) {
            abandon(thrown);
            throw thrown;
        }
        throwIfRefused(refusal);
    }

    /** Runs a send, a receive, or one of each, to the end. {@code both} is done once they have ended. */
    public void run(@Nullable Send send, @Nullable Receive receive, Awaited both) {
        enter();
        IllegalArgumentException refusal;
        try {
            if (profile != null) {
                profile.begin(send, receive);
            }
            refusal = send == null ? null : callOrder.admit(send);
            refusal = receive == null || refusal != null ? refusal : callOrder.admit(receive);
            if (refusal == null && send != null) {
                submit(send, false);
            }
            if (refusal == null && receive != null) {
                submit(receive, false);
                lookFor(receive);
            }
            if (refusal != null || both.isDone()) {
                leave();
            } else {
                leaveAndAwait(
                        both,
                        send == null ? Region.NONE : send.source(),
                        receive == null ? Region.NONE : receive.target(rank()));
            }
        } catch (Throwable thrown) {
            abandon(thrown);
            throw thrown;
        }
        throwIfRefused(refusal);
    }

    /** Runs a group's requests to their end. If one is refused, none starts. */
    public void run(JoinedRequest group) {
        enter();
        IllegalArgumentException refusal;
        try {
            if (profile != null) {
                profile.begin(group.parts);
            }
            refusal = callOrder.admit(group.parts);
            if (refusal != null) {
                group.discard();
                leave();
            } else {
                for (int i = 0; i < group.parts.size(); i++) {
                    PendingRequest request = group.parts.get(i);
                    request.markAwaited();
                    // The group's body may have cancelled it.
                    if (!request.isDone()) {
                        submit(begin(request), false);
                    }
                }
                leaveAndAwait(group, Region.NONE, Region.NONE);
            }
        } catch (Throwable thrown) {
            abandon(thrown);
            throw thrown;
        }
        throwIfRefused(refusal);
    }

    /** Starts a request, and leaves the rest of it to whoever makes progress next. */
    public void start(PendingRequest request) {
        enter();
        IllegalArgumentException refusal;
        try {
            Operation<?> operation = request.operation();
            if (profile != null) {
                profile.begin(operation);
            }
            boolean mayWait = burst.defers(operation);
            refusal = callOrder.admit(operation);
            if (refusal == null) {
                begin(request);
                if (mayWait || !(operation instanceof Call call)) {
                    submit(operation, mayWait);
                } else if (tryNow(call, 0)) {
                    request.finish(null);
                }
                callOrder.claimMemory(request);
            }
            if (mayWait) {
                leaveWithoutProgress();
            } else {
                leave();
            }
        } catch (Throwable thrown) {
            abandon(thrown);
            throw thrown;
        }
        throwIfRefused(refusal);
    }

    /** Waits for requests of this communicator or of others, and returns whether they finished in time. */
    boolean await(Awaited awaited, long limitNanos) {
        proxy.checkCurrentThread();
        if (limitNanos == Proxy.FOREVER && lock.tryLock()) {
            if (profile != null) {
                profile.resume(awaited.unfinishedOperation());
            }
            leaveAndAwait(awaited, Region.NONE, Region.NONE);
            return true;
        }
        return ObservedWait.await(this, awaited, limitNanos);
    }

    /** Throws if pending requests have the operation's memory, so that it would be refused. */
    public void checkAdmissible(Operation<?> operation) {
        PendingMemory memory = network.pendingMemory();
        if (memory.requests() > 0) {
            checkAdmissible(operation, memory);
        }
    }

    void checkAdmissible(Operation<?> operation, PendingMemory memory) {
        IllegalArgumentException refusal = CallOrder.refusal(memory.conflictsWith(this, operation), this, operation);
        if (refusal != null) {
            throw refusal;
        }
    }

    CallOrder callOrder() {
        return callOrder;
    }

    Network network() {
        return network;
    }

    Leftovers leftovers() {
        return connections.leftovers();
    }

    /** Gives back this communicator's slots if it is idle. Another communicator's thread calls it when shared memory runs short. */
    private void releaseSlotsIfIdle() {
        if (lock.tryLock()) {
            try {
                if (lifeCycle.isRunning() && !isAnyPending()) {
                    connections.releaseSlotPages();
                }
            } finally {
                lock.unlock();
            }
        }
    }

    int rank() {
        return connections.rank();
    }

    int rankInJob(int peer) {
        return connections.address(peer).rank();
    }

    /** A rank that the operation waits for just now, or a negative number. Of several it is the next after {@code previous}, so each gets its share. */
    int awaitedPeer(Operation<?> operation, int previous) {
        if (!lock.tryLock()) {
            return Row.NO_PEER;
        }
        try {
            if (operation instanceof Message message) {
                return message.peer();
            }
            BitSet peers = calls.awaitedPeers();
            int next = peers.nextSetBit(previous + 1);
            return next >= 0 ? next : peers.nextSetBit(0);
        } finally {
            lock.unlock();
        }
    }

    /** A number that no other communicator of this rank has. */
    long serial() {
        return connections.address(rank()).serial();
    }

    int ranks() {
        return connections.ranks();
    }

    boolean isStrict() {
        return mistakes.isStrict();
    }

    /** Submits a probe, and withdraws it again unless a message has come. */
    public void tryProbe(Receive probe) {
        boolean moved = proxy.admitsCurrentThread() && proxy.poll();
        Completion found = new Completion();
        enter();
        try {
            if (profile != null) {
                profile.begin(null, probe);
            }
            moved |= collectMessages();
            probe.start(found);
            // A receive that is held back was started earlier, so the probe must not see a message that it would match.
            if (!callOrder.isHolding()) {
                mailbox.submit(probe);
            }
            if (mailbox.cancel(probe, null)) {
                found.markTested();
                watchdog.noteEmptyProbe(probe);
            }
            leaveWithoutProgress();
        } catch (Throwable thrown) {
            abandon(thrown);
            throw thrown;
        }
        if (!moved && found.matched() == null) {
            proxy.yieldIfCrowded();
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

    /** Ends a receive with this outcome unless it has been matched, and returns whether it did. A receive whose group has not
     * started yet is in no list, and is simply finished. */
    @SuppressWarnings("ReferenceEquality")
    boolean withdraw(Receive receive, Completion request, @Nullable Failure outcome) {
        return locked(() -> {
            if (request.isDone()) {
                return false;
            } else if (receive.completion() == request && !callOrder.withdraw(receive)) {
                return mailbox.cancel(receive, outcome);
            }
            request.finish(outcome);
            return true;
        });
    }

    /** Fails the communicator without waiting for the lock: if another thread holds it, that thread carries out the abort. */
    public void abort(Failure reason) {
        if (lifeCycle.requestAbort(reason)) {
            if (proxy.admitsCurrentThread()) {
                progress();
            }
            proxy.activate(this);
            proxy.wake();
        }
    }

    /** The program's own {@code close()}. Returns a failure that it has not seen. */
    public @Nullable Failure close() {
        return close("closed the communicator", true, CLOSED);
    }

    /**
     * Closes what the program has not, because it is ending.
     *
     * @param reason completes "rank 3 …" in what peers are told
     */
    public @Nullable Failure shutDown(String reason) {
        return close(reason, false, SHUT_DOWN);
    }

    /** As {@link #shutDown}, for a program that ended normally. Requests and messages that it left behind count as its mistakes. */
    public @Nullable Failure closeAtEnd(String reason) {
        return close(reason, true, SHUT_DOWN);
    }

    /** Whether a wait on it has timed out, here or on another rank, so that a peer may be dead. */
    public boolean hasStalled() {
        return locked(() -> watchdog.hasPeerStalled()
                || (lifeCycle.failure() != null && lifeCycle.failure().kind() == Failure.Kind.STALL));
    }

    /** The means to agree on a subset; null unless this communicator is broken, by its own failure or a peer's reported one. */
    public @Nullable Survivors survivorsIfBroken() {
        tick(System.nanoTime());
        lock.lock();
        try {
            work();
            Failure failure = lifeCycle.failure();
            if (failure == null) {
                return null;
            }
            // The program is dealing with it, so close() need not throw it.
            failure.markSeen();
            return watchdog.survivors(failure);
        } finally {
            unlock();
        }
    }

    /** Whether it is closed, but has messages that MPI cannot deliver by itself. */
    public boolean holdsMessagesBack() {
        return isDelivering() && locked(mailbox::hasActivePeers);
    }

    /** Fails what is pending and says goodbye, without waiting. */
    private @Nullable Failure close(String reason, boolean byProgram, Failure ofPending) {
        proxy.checkCurrentThread();
        Runnable lastCalls = beforeClosing;
        beforeClosing = null;
        if (lastCalls != null && byProgram) {
            lastCalls.run();
        }
        lock.lock();
        try {
            if (isClosed()) {
                return null;
            }
            work();
            for (int i = 0; i < MAX_POLLS_LOCKED && byProgram && lifeCycle.isRunning() && collectMessages(); i++) {
                work();
            }
            watchdog.listen();
            Failure mistake = byProgram && lifeCycle.isRunning() ? closeCheck.check() : null;
            RankWaits waits = new RankWaits();
            if (trace != null) {
                watchdog.addWaits(waits);
            }
            if (profile != null) {
                // Before the goodbye, after which rank 0 may stop listening.
                profile.close();
            }
            lifeCycle.close(reason, ofPending, mistake == null);
            network.noteClosed(this);
            work();
            if (trace != null) {
                trace.close(watchdog.waitedNanos(), waits.describe());
            }
            return lifeCycle.failure() == null ? mistake : lifeCycle.unseenFailure();
        } finally {
            unlock();
            wakeIfPending();
        }
    }

    /** Ends a communicator that some ranks may never have made, and so waits for no goodbye. Its tags stay taken. */
    public void discard(Failure reason) {
        abort(reason);
        shutDown("gave up");
        locked(() -> {
            lifeCycle.discard();
            return true;
        });

        network.remove(this);
    }

    /** Adds what the program waits for here. Returns false if another thread is inside. */
    boolean addWaits(RankWaits waits) {
        if (!lock.tryLock()) {
            waits.noteMoving();
            return false;
        }
        try {
            if (lifeCycle.isRunning()) {
                watchdog.addWaits(waits);
            } else {
                waits.noteEnded(isClosed(), busy);
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    void failIfBusy(Failure reason) {
        if (lock.tryLock()) {
            try {
                if (lifeCycle.isRunning() && busy) {
                    lifeCycle.fail(reason);
                }
            } finally {
                unlock();
            }
        }
    }

    void raiseBudget(long serial, BitSet stuckRanks) {
        if (serial == serial() && lock.tryLock()) {
            try {
                watchdog.raiseBudget(stuckRanks);
            } finally {
                lock.unlock();
            }
        }
    }

    /** Whether it is closed, but still has messages to deliver. */
    boolean isDelivering() {
        return isClosed() && busy;
    }

    @Override
    public boolean isBusy() {
        return busy || lifeCycle.isWindingDown();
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
    public boolean tick(long nowNanos) {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            watchdog.listen();
            watchdog.answerRollCalls(proxy.isBackgroundThread());
            if (isClosed()) {
                watchdog.checkCredit(nowNanos);
                return tickClosed();
            }
            boolean moved = lifeCycle.failure() == null && collectMessages();
            moved |= work();
            if (lifeCycle.failure() == null) {
                callOrder.passOnAttention(nowNanos);
                Failure found = busy ? inspectPending(nowNanos) : watchdog.check(nowNanos);
                if (found != null) {
                    lifeCycle.fail(found);
                }
            }
            return moved;
        } catch (RuntimeException | Error thrown) {
            lifeCycle.failLocally(thrown);
            return true;
        } finally {
            unlock();
        }
    }

    private boolean collectMessages() {
        try {
            boolean moved = mailbox.collect();
            if (moved) {
                watchdog.noteProgress();
            }
            return moved;
        } catch (Withdrawn withdrawn) {
            return false;
        }
    }

    private boolean tickClosed() {
        if (lifeCycle.isReleased()) {
            return false;
        }
        boolean moved = lifeCycle.tickClosed();
        if (lifeCycle.isReleased()) {
            network.remove(this);
        }
        return moved;
    }

    /** Returns the communicator's failure, if it now has one. The check visits every pending operation, so the longer it
     * takes, the less often it is made. */
    private @Nullable Failure inspectPending(long nowNanos) {
        if (nowNanos - nextInspectionNanos < 0) {
            return null;
        }
        long startNanos = System.nanoTime();
        mailbox.failOrphans();
        Failure found = watchdog.check(nowNanos);
        nextInspectionNanos =
                nowNanos + Math.min(32 * (System.nanoTime() - startNanos), Durations.MAX_TICK_PAUSE_NANOS);
        if (waitTrace != null) {
            waitTrace.update(watchdog);
        }
        watchdog.forgetWait();
        return found;
    }

    /** Takes the lock for a new operation, or throws if the communicator takes no more. */
    private void enter() {
        proxy.checkCurrentThread();
        lock.lock();
        if (!lifeCycle.isRunning()) {
            refuse();
        }
    }

    private static void throwIfRefused(@Nullable IllegalArgumentException refusal) {
        if (refusal != null) {
            throw refusal;
        }
    }

    private Operation<?> begin(PendingRequest request) {
        Operation<?> operation = request.operation();
        operation.start(request);
        if (trace != null && operation instanceof Message message) {
            message.traceIn(trace);
        }
        closeCheck.note(request);
        return operation;
    }

    /** Submits a collective. Returns true if it is over already, in which case its completion has not been told. */
    private boolean tryNow(Call call, int spins) {
        watchdog.noteProgress();
        try {
            return !callOrder.holds(call) && calls.runOrSubmit(call, spins);
        } catch (RuntimeException | Error thrown) {
            lifeCycle.failLocally(thrown);
            return false;
        }
    }

    private void lookFor(Receive receive) {
        try {
            mailbox.lookFor(receive, busy ? 0 : proxy.spins());
        } catch (Withdrawn senderHasFailed) {
            Log.debug(receive + " found its message withdrawn, and waits for its sender's report");
        } catch (RuntimeException | Error thrown) {
            lifeCycle.failLocally(thrown);
        }
    }

    private void submit(Operation<?> operation, boolean mayWait) {
        if (lifeCycle.failure() != null || !callOrder.holds(operation)) {
            enqueue(operation, mayWait);
        }
    }

    private void enqueue(Operation<?> operation, boolean mayWait) {
        watchdog.noteProgress();
        try {
            if (lifeCycle.failure() != null) {
                operation.finish(lifeCycle.failure());
            } else if (operation instanceof Call call) {
                calls.submit(call);
            } else if (operation instanceof Send send) {
                mailbox.submit(send, mayWait);
            } else {
                mailbox.submit((Receive) operation);
            }
        } catch (RuntimeException | Error thrown) {
            lifeCycle.failLocally(thrown);
            operation.finish(lifeCycle.failure());
        }
    }

    /** Makes progress once, drops the lock, and leaves the rest to the proxy. */
    private void leave() {
        try {
            work();
        } finally {
            unlock();
        }
        wakeIfPending();
    }

    private void leaveWithoutProgress() {
        unlock();
        wakeIfPending();
    }

    /** Waits, at first without dropping the lock. If it takes longer, the two operands' arenas are held open meanwhile. */
    private void leaveAndAwait(Awaited awaited, Region source, Region target) {
        try {
            burst.end();
            int spins = proxy.spins();
            int idlePolls = 0;
            int lockedPolls = 0;
            do {
                if (!work(idlePolls == 0 ? spins : 0)) {
                    idlePolls++;
                    Thread.onSpinWait();
                }
            } while (!awaited.isDone() && idlePolls <= spins && ++lockedPolls < MAX_POLLS_LOCKED);
        } finally {
            unlock();
        }
        if (awaited.isDone()) {
            wakeIfPending();
        } else if (source.mayVanish() || target.mayVanish()) {
            Pin.runWhileWaiting(source, target, () -> awaitUnlocked(awaited));
        } else {
            awaitUnlocked(awaited);
        }
    }

    private void awaitUnlocked(Awaited awaited) {
        if (awaited.isInterruptible() && awaited.unfinishedOperation() instanceof Receive receive) {
            boolean done = Thread.currentThread().isInterrupted()
                    ? ObservedWait.await(this, receive.completion(), Durations.INTERRUPTED_RECEIVE_NANOS)
                    : ObservedWait.await(this, awaited, Proxy.FOREVER);
            // A receive that has been matched cannot be withdrawn, and soon ends.
            if (!done && !withdrawInterrupted(receive)) {
                ObservedWait.await(this, receive.completion(), Proxy.FOREVER);
            }
        } else {
            ObservedWait.await(this, awaited, Proxy.FOREVER);
        }
    }

    private boolean withdrawInterrupted(Receive receive) {
        // The interrupt may follow from a peer's failure, which says more.
        tick(System.nanoTime());
        return withdraw(
                receive,
                receive.completion(),
                new Failure(
                        Failure.Kind.OTHER,
                        receive
                                + " was withdrawn, because its thread was interrupted. No message was taken, and the communicator stays usable",
                        new InterruptedException()));
    }

    /** Fails the communicator for something that is being thrown out of a call, and drops the lock if it is held. */
    private void abandon(Throwable thrown) {
        if (!lock.isHeldByCurrentThread()) {
            lock.lock();
        }
        try {
            endTiming();
            lifeCycle.failLocally(thrown);
            requireNonNull(lifeCycle.failure()).markSeen();
            busy = isAnyPending();
        } finally {
            lock.unlock();
        }
        try {
            wakeIfPending();
        } catch (VirtualMachineError stillExhausted) {
            HeapReserve.releaseAfter(stillExhausted);
        }
    }

    private boolean work() {
        return work(0);
    }

    private boolean work(int spins) {
        try {
            if (!lifeCycle.isRunning()) {
                return lifeCycle.windDown();
            }
            boolean moved = calls.isBusy() && calls.progress(mailbox.isBusy() ? 0 : spins);
            moved |= mailbox.isBusy() && mailbox.progress();
            moved |= callOrder.isHolding() && releaseHeld();
            if (moved) {
                watchdog.noteProgress();
            } else if (mailbox.isStarved()) {
                watchdog.listen();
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

    private boolean releaseHeld() {
        boolean any = false;
        for (Operation<?> next = callOrder.release(); next != null; next = callOrder.release()) {
            enqueue(next, true);
            any = true;
        }
        return any;
    }

    private boolean isAnyPending() {
        return calls.isBusy() || mailbox.isBusy() || callOrder.isHolding();
    }

    private void reportCredit(int peer, long receivedBytes) {
        watchdog.reportCredit(peer, receivedBytes);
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
        if (isBusy() || network.isBusy() || Listener.areAnyUntold()) {
            proxy.wake();
        }
    }

    private void endTiming() {
        if (profile != null) {
            profile.end();
        }
    }

    private void unlock() {
        endTiming();
        boolean pending = isAnyPending();
        if (busy != pending) {
            busy = pending;
        }
        lock.unlock();
        if (pending || !lifeCycle.isRunning()) {
            proxy.activate(this);
        }
    }
}
