package io.jccl.internal.enqueue;

import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Operation;
import org.jspecify.annotations.Nullable;

/** The completion of a blocking call. Like a request, it knows its operation. */
final class BlockingCompletion extends Completion {
    private final Operation<?> operation;

    BlockingCompletion(Operation<?> operation) {
        this.operation = operation;
    }

    @Override
    public @Nullable Operation<?> unfinishedOperation() {
        return isDone() ? null : operation;
    }
}
