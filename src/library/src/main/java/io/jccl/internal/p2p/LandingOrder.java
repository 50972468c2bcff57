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

    /** The requests whose payloads were still to come when they were matched, and who streams them all. */
    private final Deque<Completion> underWay = new ArrayDeque<>(0);

    private int streamingSource;

    void noteUnderWay(UnexpectedMessage message, Receive receive) {
        // A blocking call is followed by nothing, and uses its completion again.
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

    /** One peer's streamed payloads come in order by themselves. */
    boolean mayLand(UnexpectedMessage message) {
        return isClear() || (message.isStreamed() && message.source == streamingSource);
    }
}
