package io.jccl.internal.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * Native memory by address.
 *
 * <p>All access goes through one constant segment: a loop that has seen several kinds of segment runs ten times
 * slower. Callers pass only addresses of memory that cannot vanish while they use it.
 */
public final class RawMemory {
    @SuppressWarnings("restricted")
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    public static final int CACHE_LINE_BYTES = 64;

    private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();

    private RawMemory() {}

    public static long getLong(long address) {
        return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
    }

    public static void putLong(long address, long value) {
        ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }

    /** For a word that another process writes. The address is aligned. */
    public static long getAcquire(long address) {
        return (long) WORD.getAcquire(ALL, address);
    }

    public static void setRelease(long address, long value) {
        WORD.setRelease(ALL, address, value);
    }

    public static int getInt(long address) {
        return ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
    }

    public static void putInt(long address, int value) {
        ALL.set(ValueLayout.JAVA_INT_UNALIGNED, address, value);
    }

    public static short getShort(long address) {
        return ALL.get(ValueLayout.JAVA_SHORT_UNALIGNED, address);
    }

    public static void putShort(long address, short value) {
        ALL.set(ValueLayout.JAVA_SHORT_UNALIGNED, address, value);
    }

    /** The two ranges do not overlap. */
    public static void copy(long from, long to, long bytes) {
        if (bytes <= Long.BYTES * 3 && bytes >= Integer.BYTES) {
            copyShort(from, to, bytes);
        } else {
            MemorySegment.copy(ALL, from, ALL, to, bytes);
        }
    }

    // The general copy spends longer choosing its method than this takes. The last word may overlap the one before.
    private static void copyShort(long from, long to, long bytes) {
        if (bytes < Long.BYTES) {
            putInt(to, getInt(from));
            putInt(to + bytes - Integer.BYTES, getInt(from + bytes - Integer.BYTES));
            return;
        }
        putLong(to, getLong(from));
        if (bytes > 2 * Long.BYTES) {
            putLong(to + Long.BYTES, getLong(from + Long.BYTES));
        }
        putLong(to + bytes - Long.BYTES, getLong(from + bytes - Long.BYTES));
    }
}
