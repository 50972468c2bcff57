package io.jccl.internal.connection.shm;

import io.jccl.internal.connection.Header;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The sender's end of a {@link ShmFifo}. */
final class FifoWriter extends ShmFifo {

    private long consumed;

    /**
     * Below this position a line may still hold payload from the previous lap. The reader could mistake that for a
     * flag, so {@link #publish} clears the next frame's flag first.
     */
    private long stalePayloadEnd;

    FifoWriter(HeapMapping heap, long offset, int bytes) {
        super(heap, offset, bytes);
    }

    /**
     * Whether a frame with this payload fits. The receiver's position is reread only if the cached one says no, to save
     * a cache miss.
     */
    boolean hasRoom(int payloadBytes) {
        // One extra line must be free, because publishing may clear the next frame's flag.
        long end = position + linesFor(payloadBytes) + 1;
        return end - consumed <= lapLines || end - readConsumed() <= lapLines;
    }

    /** Whether the receiver is done with the frames before this {@link #position}. */
    boolean isConsumedTo(long end) {
        return readConsumed() >= end;
    }

    /** Writes the current frame's first payload word: eight bytes of data, a slot's name or a heap offset. */
    void putWord(long word) {
        words.put(frame + PAYLOAD_WORD, word);
    }

    /** Completes the current frame, whose payload has been written, and makes it visible by writing its flag last. */
    void publish(@Nullable Header header, int kind, int bytes) {
        int flagWord = frame;
        long flag = (long) flagPosition() << Integer.SIZE | (long) kind << KIND_SHIFT;
        if (kind < BY_REFERENCE) {
            flag |= bytes;
        } else {
            words.put(flagWord + LENGTH_WORD, bytes);
        }
        if (header != null) {
            header.writeTo(words, flagWord + HEADER_WORD);
        }
        int lines = kind == IN_FIFO ? linesFor(bytes) : 1;
        advance(lines);
        if (position < stalePayloadEnd) {
            words.put(frame, 0);
        }
        if (lines > 1) {
            stalePayloadEnd = position + lapLines;
        }
        VarHandle.releaseFence();
        words.put(flagWord, flag);
        if (lines == 1) {
            // This write takes the next frame's line from the receiver, which has had it since it read it a lap ago.
            // That happens
            // while this rank waits for an answer, so its next message needs one trip between the cores instead of two.
            words.put(frame + HEADER_WORD, 0);
        }
    }

    long slotsReturned() {
        long count = words.get(SLOTS_RETURNED);
        VarHandle.acquireFence();
        return count;
    }

    long returnedSlot(long slotNumber) {
        return words.get(returnWord(slotNumber));
    }

    /** Tells the receiver that zero-copy sources may change from now on. */
    void withdraw() {
        words.put(WITHDRAWN, 1);
        VarHandle.fullFence();
    }

    private long readConsumed() {
        consumed = words.get(CONSUMED);
        VarHandle.acquireFence();
        return consumed;
    }
}
