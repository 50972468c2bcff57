package io.jccl.internal.p2p;

import io.jccl.api.Request;
import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.operation.Completion;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Keeps receives into the same memory in call order. They are matched in that order, but a short message would land at once,
 * ahead of a long one whose payload is still on its way.
 */
final class LandingOrder {
    private static final int SEVERAL_SOURCES = -1;

    /** Matched receives that wait for their turn. Each has its message in {@link Receive#claimed}. */
    final IntrusiveList<Message> waiting = new IntrusiveList<>();

    /** The matched requests whose payloads are still on their way. */
    private final Deque<Completion> underWay = new ArrayDeque<>(0);

    private int streamingSource;

    void noteUnderWay(UnexpectedMessage message, Receive receive) {
        // A blocking receive need not be listed:
        // its thread starts nothing until it ends, and its completion is then reused.
        if (receive.completion() instanceof Request) {
            boolean oneStream = (isClear() || streamingSource == message.source) && message.isStreamed();
            streamingSource = oneStream ? message.source : SEVERAL_SOURCES;
            underWay.add(receive.completion());
        }
    }

    /** Whether no payload is on its way. */
    boolean isClear() {
        while (!underWay.isEmpty() && underWay.peek().isDone()) {
            underWay.remove();
        }
        return underWay.isEmpty();
    }

    /** Whether a message may be stored now: nothing is on its way, or it is streamed behind the others from the same peer. */
    boolean mayLand(UnexpectedMessage message) {
        return isClear() || (message.isStreamed() && message.source == streamingSource);
    }
}
