package io.jccl.internal.connection.shm;

import io.jccl.internal.connection.Header;
import io.jccl.internal.memory.RawMemory;

/**
 * The layout of a memory channel, which lies in its sender's heap.
 *
 * <p>It is a ring of cache lines. The last word of each is a flag that holds the line's number, so the receiver sees
 * data and notice arrive together. A piece's first line has a header and three words more; its flag says what they are.
 */
public final class ShmFifo {
    /** The {@code ll} protocol: the payload is in the lines themselves. */
    static final int IN_LINES = 0;

    /** The {@code simple} protocol: the payload is in a slot, which the line names. */
    static final int IN_SLOT = 1;

    /** The payload is in the sender's own span, which is in shared memory. */
    static final int BY_REFERENCE = 2;

    /** The payload comes by the transport. */
    static final int BY_TRANSPORT = 3;

    static final int LINES = 248;
    static final int LINE_PAYLOAD_BYTES = RawMemory.CACHE_LINE_BYTES - Long.BYTES;
    static final int FIRST_PAYLOAD_BYTES = LINE_PAYLOAD_BYTES - Header.BYTES;

    /** A piece takes at most a quarter of the ring, so that several are in flight. */
    public static final int MAX_BYTES_IN_LINES = FIRST_PAYLOAD_BYTES + (LINES / 4 - 1) * LINE_PAYLOAD_BYTES;

    /** The count of lines that the receiver is done with. Each word has two lines, as processors fetch pairs. */
    static final int CONSUMED = 0;

    /** Set by a sender that has given its caller back memory that the receiver has yet to read. */
    static final int WITHDRAWN = 2 * RawMemory.CACHE_LINE_BYTES;

    /** Where the receiver names the slot that it gives back for each that it gets. */
    private static final int RETURNS = 4 * RawMemory.CACHE_LINE_BYTES;

    static final int FIRST_LINE = 8 * RawMemory.CACHE_LINE_BYTES;
    public static final int BYTES = FIRST_LINE + LINES * RawMemory.CACHE_LINE_BYTES;

    /** In a directory: the sender has not used the link yet, or has found no room for a ring. */
    static final long UNMADE = 0;

    public static final long NO_RING = SharedHeap.NO_ROOM;

    private static final int KIND_SHIFT = 30;

    private ShmFifo() {}

    /** The address of the line after this one. */
    static long next(long ring, long line) {
        long next = line + RawMemory.CACHE_LINE_BYTES;
        return next == ring + BYTES ? ring + FIRST_LINE : next;
    }

    /** The address of the word for the slot given back in return for the n-th. */
    static long returned(long ring, int slotNumber) {
        return ring + RETURNS + (long) (slotNumber & (SlotPool.MAX_IN_FLIGHT - 1)) * Long.BYTES;
    }

    static int linesFor(int bytes) {
        return bytes <= FIRST_PAYLOAD_BYTES ? 1 : 1 + Math.ceilDiv(bytes - FIRST_PAYLOAD_BYTES, LINE_PAYLOAD_BYTES);
    }

    /** {@code number} counts lines from 0 over the life of the ring. */
    static void publish(long line, long number, int kind, int bytes) {
        RawMemory.setRelease(
                line + LINE_PAYLOAD_BYTES, (number + 1) << Integer.SIZE | (long) kind << KIND_SHIFT | bytes);
    }

    static long flag(long line) {
        return RawMemory.getAcquire(line + LINE_PAYLOAD_BYTES);
    }

    static boolean isLine(long flag, long number) {
        return (int) (flag >>> Integer.SIZE) == (int) (number + 1);
    }

    static int kind(long flag) {
        return (int) flag >>> KIND_SHIFT;
    }

    static int bytes(long flag) {
        return (int) flag & ((1 << KIND_SHIFT) - 1);
    }

    /** Copies whole words, so both sides need room up to the next multiple of eight. */
    static void copyWords(long from, long to, int bytes) {
        for (int at = 0; at < bytes; at += Long.BYTES) {
            RawMemory.putLong(to + at, RawMemory.getLong(from + at));
        }
    }
}
