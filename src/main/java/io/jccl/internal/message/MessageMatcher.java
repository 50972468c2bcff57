package io.jccl.internal.message;

import io.jccl.internal.proxy.Chain;
import io.jccl.internal.proxy.Failure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Pairs messages with receives, first come first served on both sides. Wildcards, probes and cancel all live here. */
final class MessageMatcher {
    private static final int MOST_SPARE_ARRIVALS = 64;

    private final Chain<Message> posted = new Chain<>();
    private final Chain<Arrival> unexpected = new Chain<>();
    private final Deque<Arrival> spare = new ArrayDeque<>();

    boolean hasPosted() {
        return !posted.isEmpty();
    }

    /** The earliest message that {@code receive} matches, which stays queued. */
    @Nullable
    Arrival find(Receive receive) {
        for (Arrival arrival = unexpected.first(); arrival != null; arrival = arrival.next()) {
            if (receive.matches(arrival.source, arrival.tag)) {
                return arrival;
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

    Arrival newArrival() {
        Arrival arrival = spare.poll();
        return arrival == null ? new Arrival() : arrival;
    }

    void queue(Arrival arrival) {
        unexpected.add(arrival);
    }

    void take(Arrival arrival) {
        unexpected.remove(arrival);
    }

    void recycle(Arrival arrival) {
        arrival.ownSend = null;
        if (spare.size() < MOST_SPARE_ARRIVALS) {
            spare.push(arrival);
        }
    }

    void forEachPosted(Consumer<Message> visitor) {
        posted.forEach(visitor);
    }

    /** Fails the posted receives and drops the messages. Returns how many of those there were. */
    int clear(Failure failure) {
        posted.drain(message -> {
            ((Receive) message).posted = false;
            message.finish(failure);
        });
        int dropped = 0;
        for (Arrival arrival = unexpected.first(); arrival != null; arrival = unexpected.first()) {
            unexpected.remove(arrival);
            dropped++;
        }
        spare.clear();
        return dropped;
    }
}
