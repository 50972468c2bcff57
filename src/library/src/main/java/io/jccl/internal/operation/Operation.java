package io.jccl.internal.operation;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.memory.Region;
import io.jccl.internal.profile.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A collective, send or receive from its start to its end. It changes only under its communicator's lock. */
public abstract class Operation<T extends Operation<T>> extends IntrusiveList.Item<T> {
    private static final long NEVER = Long.MIN_VALUE;

    private static final Completion NEVER_STARTED = new Completion();

    public Label label = Label.NONE;

    /** Whether it is prepared, and so keeps its memory for its next start. */
    public boolean repeats;

    /** Under {@code strict}, where the program started its latest request. */
    public @Nullable Throwable origin;

    /** The earlier operations that use its memory, and must finish before it starts; null if there are none. */
    public @Nullable List<Completion> predecessors;

    /** Under {@code profile}, the row that its latest start counts in. */
    public @Nullable Row profileRow;

    private Completion completion = NEVER_STARTED;
    private long lastTestedNanos = NEVER;

    /** Whether the user's memory can still be reached. */
    public abstract boolean isMemoryAlive();

    /** Drops its references to the user's memory when it ends, unless it {@link #repeats}. */
    public abstract void unbind();

    /** The size of the user's data. */
    public abstract long payloadBytes();

    /** The user's memory that it may read. */
    public Region source() {
        return Region.NONE;
    }

    /** The user's memory that it may write, on this rank. */
    public Region target(int rank) {
        return Region.NONE;
    }

    /** The parts of its {@link #source} or its {@link #target} that it really touches. */
    public List<Region> touchedParts(Region operand, boolean isTarget) {
        return List.of(operand);
    }

    /** The operation as a user would know it, on a communicator of so many ranks. */
    public abstract String describe(int ranks);

    /** Makes it pending, ready to be submitted. It may be started again once it has ended. */
    public void start(Completion outcome) {
        completion = outcome;
        lastTestedNanos = NEVER;
    }

    /** The completion of its latest start. */
    public final Completion completion() {
        return completion;
    }

    public final boolean isDone() {
        return completion.isDone();
    }

    public void finish(@Nullable Failure outcome) {
        completion.finish(outcome);
    }

    /**
     * Tells the watchdog whether the program is waiting for this operation. The time of the program's last test is
     * recorded here, so that {@code test()} need not read the clock.
     */
    public final Attention attention(long nowNanos) {
        lastTestedNanos = completion.takeTested() ? nowNanos : lastTestedNanos;
        Attention standing = completion.standingAttention();
        boolean testing = lastTestedNanos != NEVER && nowNanos - lastTestedNanos < Durations.TESTING_NANOS;
        return standing == Attention.NONE && testing ? Attention.WATCHING : standing;
    }
}
