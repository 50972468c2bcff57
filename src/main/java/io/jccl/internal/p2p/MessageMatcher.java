package io.jccl.internal.p2p;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.operation.Failure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Pairs messages with receives, first come first served on both sides. Wildcards, probes and cancel all live here. */
final class MessageMatcher {
    private static final int MAX_SPARE_MESSAGES = 64;

    private final IntrusiveList<Message> posted = new IntrusiveList<>();
    private final IntrusiveList<UnexpectedMessage> unexpected = new IntrusiveList<>();
    private final Deque<UnexpectedMessage> spare = new ArrayDeque<>();

    @Nullable
    Message firstPosted() {
        return posted.first();
    }

    boolean hasPosted() {
        return !posted.isEmpty();
    }

    /** The earliest message that {@code receive} matches, which stays queued. */
    @Nullable
    UnexpectedMessage find(Receive receive) {
        for (UnexpectedMessage message = unexpected.first(); message != null; message = message.next()) {
            if (receive.matches(message.source, message.tag)) {
                return message;
            }
        }
        return null;
    }

    /** Takes the earliest posted receive or probe that matches. */
    @Nullable
    Receive takePosted(int source, int tag) {
        for (Message message = posted.first(); message != null; message = message.next()) {
            Receive receive = (Receive) message;
            if (receive.matches(source, tag)) {
                withdraw(receive);
                return receive;
            }
        }
        return null;
    }

    void post(Receive receive) {
        receive.posted = true;
        posted.add(receive);
    }

    /** Returns whether it was still waiting for a match. */
    boolean withdraw(Receive receive) {
        boolean wasPosted = receive.posted;
        if (wasPosted) {
            receive.posted = false;
            posted.remove(receive);
        }
        return wasPosted;
    }

    UnexpectedMessage newUnexpected() {
        UnexpectedMessage message = spare.poll();
        return message == null ? new UnexpectedMessage() : message;
    }

    void queue(UnexpectedMessage message) {
        unexpected.add(message);
    }

    void take(UnexpectedMessage message) {
        unexpected.remove(message);
    }

    void recycle(UnexpectedMessage message) {
        message.ownSend = null;
        if (spare.size() < MAX_SPARE_MESSAGES) {
            spare.push(message);
        }
    }

    void forEachPosted(Consumer<Message> visitor) {
        posted.forEach(visitor);
    }

    /** Fails the posted receives and drops the messages. Returns how many of those there were. */
    int clear(Failure failure) {
        for (Message message = posted.first(); message != null; message = posted.first()) {
            withdraw((Receive) message);
            message.finish(failure);
        }
        int dropped = 0;
        for (UnexpectedMessage message = unexpected.first(); message != null; message = unexpected.first()) {
            unexpected.remove(message);
            dropped++;
        }
        spare.clear();
        return dropped;
    }
}
