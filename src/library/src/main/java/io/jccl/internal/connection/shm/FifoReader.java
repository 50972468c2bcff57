package io.jccl.internal.connection.shm;

import java.lang.invoke.VarHandle;

/** The receiver's end of a {@link ShmFifo}. */
final class FifoReader extends ShmFifo {

    private long slotsReturned;
    private long published;

    FifoReader(HeapMapping heap, long offset, int bytes) {
        super(heap, offset, bytes);
    }

    /** Whether the current frame has come. Only then may it be read. */
    boolean hasFrame() {
        long flag = words.get(frame);
        VarHandle.acquireFence();
        return (int) (flag >>> Integer.SIZE) == flagPosition();
    }

    int kind() {
        return (int) words.get(frame) >>> KIND_SHIFT;
    }

    int bytes() {
        return (int)
                (kind() < BY_REFERENCE ? words.get(frame) & ((1 << KIND_SHIFT) - 1) : words.get(frame + LENGTH_WORD));
    }

    /** The current frame's first payload word, as {@link FifoWriter#putWord} wrote it. */
    long word() {
        return words.get(frame + PAYLOAD_WORD);
    }

    /** Gives the sender a slot in exchange for the one that the current frame named. */
    void returnSlot(long name) {
        words.put(returnWord(slotsReturned), name);
        VarHandle.releaseFence();
        words.put(SLOTS_RETURNED, ++slotsReturned);
    }

    /**
     * Moves past the current frame, which itself holds {@code payloadBytes}. Unless the sender has {@code awaited} this
     * frame, the new position is published only every quarter lap, to save cache misses.
     */
    void consume(int payloadBytes, boolean awaited) {
        advance(linesFor(payloadBytes));
        if (awaited || position - published > lapLines >> 2) {
            published = position;
            VarHandle.releaseFence();
            words.put(CONSUMED, position);
        }
    }

    /**
     * Whether the sender has given up a zero-copy source. Ask after reading it: if not, the bytes that were read are
     * intact.
     */
    boolean isWithdrawn() {
        VarHandle.acquireFence();
        return words.get(WITHDRAWN) != 0;
    }
}
