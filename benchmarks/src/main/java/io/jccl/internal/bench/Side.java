package io.jccl.internal.bench;

import io.jccl.api.Span;
import java.util.List;

/** One side of a comparison. It binds its arguments beforehand, so that the timed loop only makes calls. */
public interface Side {
    /** Of every point-to-point message. */
    int TAG = 0;

    Runnable blocking(Operands operands);

    /** One non-blocking call; for point-to-point, the receive and the send. */
    List<NonBlockingCall> deferred(Operands operands);

    /** All these calls in flight at once. */
    default NonBlockingCall together(List<Operands> calls) {
        return NonBlockingCall.together(
                calls.stream().flatMap(call -> deferred(call).stream()).toList());
    }

    /** What {@code -m} means in blocking mode. */
    default Runnable group(List<Operands> calls) {
        return together(calls);
    }

    /** Where the call leaves its result. */
    default Span result(Operands operands) {
        return operands.recv();
    }
}
