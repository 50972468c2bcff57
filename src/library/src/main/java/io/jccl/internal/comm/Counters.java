package io.jccl.internal.comm;

import io.jccl.api.Counter;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.channel.CallOrigin;
import java.util.HashSet;
import java.util.Set;

/** A communicator's open counters, which close with it. */
final class Counters {
    /** A counter that may outlive {@code close()}, because the rank that keeps its value must still answer the others. */
    interface Kept extends Counter {
        /** Closes it, and waits until no rank needs this one any more. */
        void closeAndWait();
    }

    private final Set<Kept> open = new HashSet<>(0);

    Counter open(CommContext context, long initial) {
        long[] extremes = {initial, ~initial};
        context.blocking(CallOrigin.COUNTER).allReduce(Span.of(extremes), ReduceOp.MAX);
        if (extremes[0] != ~extremes[1]) {
            throw new IllegalArgumentException("the ranks give a counter initial values from " + ~extremes[1] + " to "
                    + extremes[0] + ", and rank " + context.rank() + " gives " + initial + "; give the same on all");
        }
        Kept counter = context.layout().topology().hosts() == 1 ? SharedCounter.tryOpen(context, initial, this) : null;
        counter = counter != null ? counter : RemoteCounter.open(context, initial, this);
        synchronized (this) {
            open.add(counter);
        }
        return counter;
    }

    synchronized void remove(Kept counter) {
        open.remove(counter);
    }

    void closeAll() {
        Kept[] all;
        synchronized (this) {
            if (open.isEmpty()) {
                return;
            }
            all = open.toArray(new Kept[0]);
        }
        // This rank says goodbye to all of them before it waits for any.
        for (Kept counter : all) {
            counter.close();
        }
        for (Kept counter : all) {
            counter.closeAndWait();
        }
    }

    static IllegalStateException closed() {
        return new IllegalStateException("this counter is closed, or its communicator is; close it after its last use");
    }
}
