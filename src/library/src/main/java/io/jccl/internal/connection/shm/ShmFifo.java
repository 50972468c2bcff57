package io.jccl.internal.connection.shm;

import io.jccl.internal.connection.Header;
import io.jccl.internal.memory.RawMemory;
import java.nio.LongBuffer;

/**
 * The layout of a FIFO from one rank to another, which lies in its sender's heap, and a place in it.
 *
 * <p>It holds frames of whole cache lines. A frame's first line has a flag, a header and three words of payload, and
 * the rest of the payload follows. The flag is written last and holds the frame's position, so a short message and the news
 * of it arrive together. A frame is never cut: the last of a lap runs over into spare lines.
 */
abstract class ShmFifo {
    /** The {@code ll} protocol: the payload is in the frame. */
    static final int IN_FIFO = 0;

    /** The {@code simple} protocol: the payload is in a slot, which the frame names. */
    static final int IN_SLOT = 1;

    /** The payload is in the sender's own span, which is in shared memory. */
    static final int BY_REFERENCE = 2;

    /** The payload comes by the transport. */
    static final int BY_TRANSPORT = 3;

    static final int LINE_WORDS = RawMemory.CACHE_LINE_BYTES / Long.BYTES;
    static final int HEADER_WORD = 1;
    static final int PAYLOAD_WORD = HEADER_WORD + Header.WORDS;
    static final int KIND_SHIFT = 30;

    /** Where a frame has the length of a payload that is neither in it nor in a slot. That may not fit in the flag. */
    static final int LENGTH_WORD = PAYLOAD_WORD + 1;

    // The words ahead of the frames. Those of different writers are two lines apart, as processors fetch pairs.

    /** The position up to which the receiver is done, and how many slots it has given back. */
    static final int CONSUMED = 0;

    static final int SLOTS_RETURNED = 1;

    /** Set by a sender that has given its caller back memory that the receiver has yet to read. */
    static final int WITHDRAWN = 2 * LINE_WORDS;

    /** Where the receiver names the slot that it gives back for each that it gets. */
    private static final int RETURNS = 4 * LINE_WORDS;

    private static final int FIRST_FRAME = 8 * LINE_WORDS;

    final LongBuffer words;

    /** The most that one frame carries, so that several are in flight. */
    final int maxPayloadBytes;

    final int lapLines;
    private final long address;
    private final int lapEnd;

    /** The lines that have been passed in the FIFO's life, and the index of the word at which the next frame starts. */
    long position;

    int frame = FIRST_FRAME;

    /** The memory is all zero. */
    ShmFifo(HeapMapping heap, long offset, int bytes) {
        this.words = heap.words(offset, bytes);
        this.address = heap.address(offset);
        this.maxPayloadBytes = maxPayloadBytes(bytes);
        this.lapEnd = (bytes - maxPayloadBytes) / Long.BYTES;
        this.lapLines = (lapEnd - FIRST_FRAME) / LINE_WORDS;
    }

    static int maxPayloadBytes(int fifoBytes) {
        return fifoBytes / 8;
    }

    /** Where the current frame has its payload. */
    final long payloadAddress() {
        return address + (long) (frame + PAYLOAD_WORD) * Long.BYTES;
    }

    static int linesFor(int payloadBytes) {
        return (PAYLOAD_WORD * Long.BYTES + payloadBytes + RawMemory.CACHE_LINE_BYTES - 1) >>> 6;
    }

    /** The upper half of the current frame's flag. It is odd, so that a cleared word is never a flag. */
    final int flagPosition() {
        return (int) position << 1 | 1;
    }

    final void advance(int lines) {
        int next = frame + lines * LINE_WORDS;
        if (next < lapEnd) {
            position += lines;
            frame = next;
        } else {
            position += (lapEnd - frame) / LINE_WORDS;
            frame = FIRST_FRAME;
        }
    }

    /** The index of the word for the slot given back in return for the n-th. */
    static int returnWord(long slotNumber) {
        return RETURNS + (int) (slotNumber & (SlotPool.MAX_IN_FLIGHT - 1));
    }
}
