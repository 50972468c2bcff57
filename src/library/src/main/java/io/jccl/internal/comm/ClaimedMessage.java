package io.jccl.internal.comm;

import io.jccl.api.MatchedMessage;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.internal.enqueue.Async;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.p2p.Receive;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** The one implementation of {@link MatchedMessage}. */
final class ClaimedMessage implements MatchedMessage {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private final Receive probe;
    private final Blocking blocking;
    private final Async async;
    private final AtomicBoolean taken = new AtomicBoolean();

    ClaimedMessage(Receive probe, Blocking blocking, Async async) {
        this.probe = probe;
        this.blocking = blocking;
        this.async = async;
    }

    @Override
    public Status status() {
        return probe.status();
    }

    @Override
    public Status recv(Span data) {
        return once(() -> blocking.recvClaimed(data, probe));
    }

    @Override
    public Request recvAsync(Span data) {
        return once(() -> async.recvClaimed(data, probe));
    }

    @Override
    public byte[] recvBytes() {
        byte[] bytes = roomFor(status());
        recv(Span.of(bytes));
        return bytes;
    }

    static byte[] roomFor(Status message) {
        long length = message.byteSize();
        if (length > LONGEST_ARRAY) {
            throw new IllegalStateException(
                    "a message of " + length + " bytes does not fit in an array; use recv with a segment");
        }
        return new byte[(int) length];
    }

    private <T> T once(Supplier<T> receive) {
        if (taken.getAndSet(true)) {
            throw new IllegalStateException("this message has been received already; probe again for the next");
        }
        try {
            return receive.get();
        } catch (IllegalArgumentException | IllegalStateException refused) {
            taken.set(false);
            throw refused;
        }
    }
}
