package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.log.Log;
import io.jccl.internal.operation.Label;
import io.jccl.internal.proxy.Agent;
import io.jccl.internal.proxy.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A counter that rank 0 keeps, on a communicator of its own. Another rank sends it what to add, with a fresh tag, and gets the old value
 * back with that tag. An empty message says that its sender has closed the counter.
 *
 * <p>On rank 0 it is an agent of the proxy, so it is answered by whichever thread makes progress. Nobody waits for its receive until
 * the communicator closes, so an idle counter causes no warning and no timeout.
 */
final class RemoteCounter extends Agent implements Counters.Kept {
    private static final int KEEPER = 0;

    private final JcclCommunicator own;
    private final Proxy proxy;
    private final Counters owner;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final AtomicInteger tags = new AtomicInteger();

    // The rest is the keeper's.
    private final AtomicLong value;
    private final ReentrantLock serving = new ReentrantLock();
    private final long[] delta = new long[1];
    private int openPeers;

    /** The receive for the next question; null once no more can come. */
    private volatile @Nullable PendingRequest question;

    private RemoteCounter(CommContext context, long initial, Counters owner) {
        this.own = new JcclCommunicator(context.named(Label.of("a counter")));
        this.proxy = context.engine().proxy();
        this.owner = owner;
        this.value = new AtomicLong(initial);
        this.openPeers = context.size() - 1;
    }

    /** Collective. */
    static RemoteCounter open(CommContext parent, long initial, Counters owner) {
        CommContext context = requireNonNull(parent.split(CallOrigin.SEQUEL, 0, 0, parent.shared()));
        RemoteCounter counter = new RemoteCounter(context, initial, owner);
        context.engine().runBeforeClosing(counter::finishPart);
        if (context.rank() == KEEPER) {
            counter.listen();
            counter.proxy.add(counter);
            counter.proxy.activate(counter);
            counter.proxy.wake();
            if (!counter.proxy.hasBackgroundThread()) {
                Log.warnOnce(
                        "counter",
                        "MPI allows no background thread, so a counter is answered only while rank 0 is inside a call "
                                + "of jccl; ask MPI.InitThread for THREAD_MULTIPLE, or let Jccl.init start MPI");
            }
        }
        return counter;
    }

    @Override
    public long getAndAdd(long amount) {
        if (closed.get()) {
            throw Counters.closed();
        } else if (own.rank() == KEEPER) {
            if (!proxy.hasBackgroundThread() && proxy.admitsCurrentThread()) {
                proxy.poll();
            }
            return value.getAndAdd(amount);
        }
        long[] answer = new long[1];
        own.sendRecv(
                Span.of(new long[] {amount}),
                KEEPER,
                Span.of(answer),
                KEEPER,
                tags.getAndIncrement() & Integer.MAX_VALUE);
        return answer[0];
    }

    @Override
    public void close() {
        if (own.rank() == KEEPER) {
            closed.set(true);
        }
        if (question == null) {
            closeAndWait();
        }
    }

    @Override
    public void closeAndWait() {
        owner.remove(this);
        own.close();
    }

    @Override
    public boolean isBusy() {
        return question != null;
    }

    @Override
    public boolean progress() {
        if (!answerIfAsked()) {
            return false;
        } else if (question == null && closed.get()) {
            try {
                closeAndWait();
            } catch (JcclException failure) {
                Log.debug("a counter that was closed had failed: " + failure.getMessage());
            }
        }
        return true;
    }

    @Override
    public boolean tick(long nowNanos) {
        return false;
    }

    /** Runs just before its communicator closes, also when the program's end does that. */
    private void finishPart() {
        try {
            if (!closed.getAndSet(true) && own.rank() != KEEPER) {
                own.send(Span.of(new long[0]), KEEPER, 0, SendMode.BUFFERED);
            }
            for (PendingRequest next = question; next != null; next = question) {
                next.await();
                answerIfAsked();
            }
        } catch (JcclException failure) {
            Log.debug("a counter closes after a failure: " + failure.getMessage());
        } finally {
            proxy.remove(this);
        }
    }

    private boolean answerIfAsked() {
        if (!serving.tryLock()) {
            return false;
        }
        try {
            PendingRequest asked = question;
            if (asked == null || !asked.isDone()) {
                return false;
            }
            Status status = asked.status();
            if (status.byteSize() == 0) {
                openPeers--;
            } else {
                long[] before = {value.getAndAdd(delta[0])};
                var _ = own.async().send(Span.of(before), status.source(), status.tag());
            }
            listen();
        } catch (JcclException | IllegalStateException ended) {
            // Its communicator has failed or been shut down, which tells the other ranks.
            question = null;
        } finally {
            serving.unlock();
        }
        return true;
    }

    private void listen() {
        question = openPeers == 0
                ? null
                : (PendingRequest) own.async().recv(Span.of(delta), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
    }
}
