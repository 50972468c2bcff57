package io.jccl.internal.engine;

import io.jccl.internal.channel.Call;
import io.jccl.internal.operation.Attention;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives operations that share memory the results of running in call order, or refuses the later one. It changes under its
 * engine's lock.
 *
 * <ul>
 *   <li>What follows a collective waits for it.
 *   <li>A send goes on from a copy. Waiting for it would deadlock a ring in which every rank sends first. Once its receiver
 *       has cleared it, it is sure to finish, and is waited for.
 *   <li>Nothing may follow a receive, whose message may be waiting for that very operation, but for another receive of the
 *       same peer and tag.
 *   <li>Two communicators have no order between them.
 * </ul>
 */
final class CallOrder {
    private final Engine engine;
    private final PendingMemory memory;

    /** Operations that must wait for an earlier one's memory, and all that were started after them, so that none overtakes another. */
    private final Deque<Operation<?>> held = new ArrayDeque<>(0);

    private int pendingCalls;

    CallOrder(Engine engine, PendingMemory memory) {
        this.engine = engine;
        this.memory = memory;
    }

    /** Readies an operation for being submitted, or returns why it may not be. */
    @Nullable
    IllegalArgumentException admit(Operation<?> later) {
        later.predecessors = null;
        if (later instanceof Receive receive) {
            receive.overwrites = false;
        }
        return memory.requests() == (later instanceof Call ? pendingCalls : 0) ? null : order(later);
    }

    /** The same for the requests of a group, which must also be ordered among themselves. */
    @Nullable
    IllegalArgumentException admit(List<PendingRequest> group) {
        // Its caller waits for a group, so its memory is listed only to let its own requests find each other.
        if (memory.requests() == 0 && PendingMemory.areApart(group)) {
            return null;
        }
        for (PendingRequest request : group) {
            IllegalArgumentException refusal = request.isDone() ? null : admit(request.operation());
            if (refusal != null) {
                return refusal;
            }
            claimMemory(request);
        }
        return null;
    }

    /** Lists a request's memory as taken, until it finishes. */
    void claimMemory(PendingRequest request) {
        if (!request.isDone()) {
            memory.add(request);
            pendingCalls += request.operation() instanceof Call ? 1 : 0;
        }
    }

    void onFinishing(PendingRequest request) {
        pendingCalls -= request.operation() instanceof Call ? 1 : 0;
        memory.remove(request);
    }

    /** Why an operation may not follow these requests, which have its memory; null if it may. */
    @SuppressWarnings("ReferenceEquality")
    static @Nullable IllegalArgumentException refusal(
            List<PendingRequest> conflicts, Engine engine, Operation<?> later) {
        for (PendingRequest request : conflicts) {
            boolean elsewhere = request.engine() != engine;
            if (elsewhere
                    || (request.operation() instanceof Receive earlier
                            && !(later instanceof Receive receive && receive.asksLike(earlier)))) {
                return new IllegalArgumentException(later.describe(engine.ranks()) + " shares memory with "
                        + request.describe() + ", which is pending" + (elsewhere ? " on another communicator" : "")
                        + ", and one of them writes there; await that first, or pass separate memory"
                        + (later instanceof Send && !elsewhere ? ". To swap in place, use sendRecv" : ""));
            }
        }
        return null;
    }

    boolean isHolding() {
        return !held.isEmpty();
    }

    /** Holds an operation back if it may not run yet, and returns whether it did. */
    boolean holds(Operation<?> operation) {
        return (operation.predecessors != null || !held.isEmpty()) && held.add(operation);
    }

    /** The next operation whose turn has come. */
    @Nullable
    Operation<?> release() {
        Operation<?> first = held.peek();
        if (first == null || blocker(first) != null) {
            return null;
        }
        first.predecessors = null;
        return held.remove();
    }

    /** Returns whether it was held. */
    boolean withdraw(Operation<?> operation) {
        return held.remove(operation);
    }

    /** Marks what blocks a held operation as awaited when that operation is, so that the watchdog can report the real wait. */
    void passOnAttention(long nowNanos) {
        Completion blocker = held.isEmpty() ? null : blocker(held.getFirst());
        if (blocker != null && held.stream().anyMatch(operation -> operation.attention(nowNanos) != Attention.NONE)) {
            blocker.markTested();
        }
    }

    void close(Failure failure) {
        while (!held.isEmpty()) {
            held.getFirst().finish(failure);
            held.remove();
        }
    }

    private @Nullable IllegalArgumentException order(Operation<?> later) {
        List<PendingRequest> conflicts = memory.conflictsWith(engine, later);
        IllegalArgumentException refusal = refusal(conflicts, engine, later);
        for (int i = 0; refusal == null && i < conflicts.size(); i++) {
            follow(conflicts.get(i), later);
        }
        return refusal;
    }

    private void follow(PendingRequest earlier, Operation<?> later) {
        if (earlier.operation() instanceof Receive) {
            ((Receive) later).overwrites = true;
        } else if (earlier.operation() instanceof Send send && !send.isSubmitted()) {
            send.copiesFirst = !send.isBuffered();
        } else if (earlier.operation() instanceof Send send && send.letGoOfMemory()) {
            if (earlier.holdsMemory()) {
                memory.remove(earlier);
            }
        } else {
            later.predecessors = later.predecessors == null ? new ArrayList<>() : later.predecessors;
            later.predecessors.add(earlier);
        }
    }

    private static @Nullable Completion blocker(Operation<?> operation) {
        List<Completion> predecessors = operation.predecessors;
        while (predecessors != null
                && !predecessors.isEmpty()
                && predecessors.getLast().isDone()) {
            predecessors.removeLast();
        }
        return predecessors == null || predecessors.isEmpty() ? null : predecessors.getLast();
    }
}
