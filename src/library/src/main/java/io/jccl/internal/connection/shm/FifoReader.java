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

    /** What {@link FifoWriter#putWord} put. */
    long word() {
        return words.get(frame + PAYLOAD_WORD);
    }

    void returnSlot(long name) {
        words.put(returnWord(slotsReturned), name);
        VarHandle.releaseFence();
        words.put(SLOTS_RETURNED, ++slotsReturned);
    }

    /** {@code payloadBytes} is what the frame itself holds. A sender that is not waiting for it is told only now and then. */
    void consume(int payloadBytes, boolean awaited) {
        advance(linesFor(payloadBytes));
        if (awaited || position - published > lapLines >> 2) {
            published = position;
            VarHandle.releaseFence();
            words.put(CONSUMED, position);
        }
    }

    /** Asked after a piece was read: if the sender still stood by it then, what was read is what was sent. */
    boolean isWithdrawn() {
        VarHandle.acquireFence();
        return words.get(WITHDRAWN) != 0;
    }
}
