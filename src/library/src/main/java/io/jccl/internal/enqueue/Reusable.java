package io.jccl.internal.enqueue;

import io.jccl.internal.memory.Pin;

/**
 * What a blocking call needs, kept for the next so that it allocates nothing. It serves only the thread that made it, and so needs
 * no lock. One whose call throws is never given back.
 */
abstract class Reusable extends Pin {
    private final long threadId = Thread.currentThread().threadId();
    private boolean taken = true;

    final boolean tryTake() {
        if (threadId != Thread.currentThread().threadId() || taken) {
            return false;
        }
        taken = true;
        return true;
    }

    final void giveBack() {
        taken = false;
    }
}
