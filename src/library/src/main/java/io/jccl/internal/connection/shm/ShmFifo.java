package io.jccl.internal.connection.shm;

import io.jccl.internal.connection.Header;
import io.jccl.internal.memory.RawMemory;
import java.nio.LongBuffer;

/**
 * The layout of a single-producer, single-consumer FIFO from one rank to another, and one end's position in it. The FIFO
 * lies in its sender's heap. Each row below is a cache line of eight 64-bit words.
 *
 * <pre>
 * line                                                          written by
 *    0  | CONSUMED | SLOTS_RETURNED |                       |   the receiver
 *    2  | WITHDRAWN |                                       |   the sender
 *  4-5  | RETURNS: a ring of 16 slot names                  |   the receiver
 *   8-  | frame | frame | frame ...     one lap of the ring |   the sender
 *       | spare lines, the last eighth of the FIFO          |   the sender
 * </pre>
 *
 * <p>A frame is a whole number of lines. It never wraps around: the last frame of a lap runs on into the spare lines.
 *
 * <pre>
 * word     0       1      2       3       4        5        6       7      8 ...
 *       | flag | stamp | what | count | detail | payload ...            | further lines
 *              |&lt;----------- Header ---------&gt;|
 *
 * kind           word 5                        word 6
 * IN_FIFO        the payload, from here on
 * IN_SLOT        the slot's name
 * BY_REFERENCE   the source's heap offset      length
 * BY_TRANSPORT                                 length
 *
 * flag   bits 63-32: 2 * position + 1    31-30: kind    29-0: length, for IN_FIFO and IN_SLOT
 * </pre>
 *
 * <p>The sender writes the flag last, and the receiver polls it for the position that it expects. So there is no shared tail
 * index, and a message of up to 24 bytes arrives in the same cache line as its flag.
 */
abstract class ShmFifo {
    /** The {@code ll} protocol: the payload is in the frame. */
    static final int IN_FIFO = 0;

    /** The {@code simple} protocol: the payload is in a slot, which the frame names. */
    static final int IN_SLOT = 1;

    /** Zero-copy: the payload is in the sender's own span, in shared memory, at the offset that the frame gives. */
    static final int BY_REFERENCE = 2;

    /** The payload comes by the transport. */
    static final int BY_TRANSPORT = 3;

    static final int LINE_WORDS = RawMemory.CACHE_LINE_BYTES / Long.BYTES;
    static final int HEADER_WORD = 1;
    static final int PAYLOAD_WORD = HEADER_WORD + Header.WORDS;
    static final int KIND_SHIFT = 30;

    /**
     * The word for the length of a {@link #BY_REFERENCE} or {@link #BY_TRANSPORT} payload, which may not fit in the
     * flag.
     */
    static final int LENGTH_WORD = PAYLOAD_WORD + 1;

    // The control words. Those of different writers are two cache lines apart, as processors prefetch lines in pairs.

    /**
     * The position up to which the receiver has consumed frames. The next word counts the slots that it has returned.
     */
    static final int CONSUMED = 0;

    static final int SLOTS_RETURNED = 1;

    /** Set by a sender whose call has failed or closed while the receiver had yet to read a zero-copy source. */
    static final int WITHDRAWN = 2 * LINE_WORDS;

    /** A ring of the slots that the receiver has returned, one for each slot that it was sent. */
    private static final int RETURNS = 4 * LINE_WORDS;

    private static final int FIRST_FRAME = 8 * LINE_WORDS;

    final LongBuffer words;

    /** The longest payload in one frame: an eighth of the FIFO, so that several frames can be in flight. */
    final int maxPayloadBytes;

    final int lapLines;
    private final long address;
    private final int lapEnd;

    /** The number of lines that this end has passed since the FIFO was made. */
    long position;

    /** The index of the current frame's first word. */
    int frame = FIRST_FRAME;

    /** The FIFO's memory must be zeroed before either end is made. */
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

    /** The index of the word that names the slot returned in exchange for the sender's n-th. */
    static int returnWord(long slotNumber) {
        return RETURNS + (int) (slotNumber & (SlotPool.MAX_IN_FLIGHT - 1));
    }
}
