package io.jccl.internal.bench;

import java.util.List;

/** A call that is started and later awaited, any number of times, one at a time. */
public interface NonBlockingCall extends Runnable {
    void start();

    void await();

    @Override
    default void run() {
        start();
        await();
    }

    /** Starts them all, then awaits them all. */
    static NonBlockingCall together(List<NonBlockingCall> calls) {
        if (calls.size() == 1) {
            return calls.getFirst();
        }
        NonBlockingCall[] all = calls.toArray(NonBlockingCall[]::new);
        return new NonBlockingCall() {
            @Override
            public void start() {
                for (NonBlockingCall call : all) {
                    call.start();
                }
            }

            @Override
            public void await() {
                for (NonBlockingCall call : all) {
                    call.await();
                }
            }
        };
    }

    /** Finishes the first of a pair before it begins the second. */
    static Runnable inTurn(List<? extends Runnable> pair) {
        Runnable first = pair.getFirst();
        Runnable second = pair.getLast();
        return () -> {
            first.run();
            second.run();
        };
    }
}
