package io.jccl.internal.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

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

    /**
     * From this size memcpy is faster than the JDK's copy, as it writes whole cache lines without reading them first.
     */
    private static final long MIN_MEMCPY_BYTES = 4 << 10;

    /**
     * How much is copied before memcpy is used. Linking the first call to C takes a cold JVM tenths of a second, which
     * a program that copies little would not win back.
     */
    private static final long BYTES_BEFORE_MEMCPY = 32 << 20;

    /** Not synchronised: a lost update only changes when memcpy is linked. */
    private static long bytesUntilMemcpy = BYTES_BEFORE_MEMCPY;

    /** A class of its own, so that it is linked only when it is needed. */
    private static final class Memcpy {
        private static final MemorySegment FUNCTION = Downcalls.function("memcpy");

        static void copy(long from, long to, long bytes) {
            Downcalls.call(FUNCTION, to, from, bytes);
        }
    }

    private RawMemory() {}

    public static long getLong(long address) {
        return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
    }

    public static void putLong(long address, long value) {
        ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }

    public static int getInt(long address) {
        return ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
    }

    public static void putInt(long address, int value) {
        ALL.set(ValueLayout.JAVA_INT_UNALIGNED, address, value);
    }

    /** The two ranges do not overlap. */
    public static void copy(long from, long to, long bytes) {
        if (bytes <= Long.BYTES * 3 && bytes >= Integer.BYTES) {
            copyShort(from, to, bytes);
        } else if (bytes > 0) {
            copyLong(from, to, bytes);
        }
    }

    // At these sizes the JDK's copy spends longer choosing a method than this takes to copy.
    // The last word may overlap the one before.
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

    private static void copyLong(long from, long to, long bytes) {
        if (bytes < MIN_MEMCPY_BYTES || (bytesUntilMemcpy > 0 && (bytesUntilMemcpy -= bytes) > 0)) {
            copy(ALL, from, ALL, to, bytes);
        } else {
            Memcpy.copy(from, to, bytes);
        }
    }

    /** Uses the overload of {@code MemorySegment.copy} that has the least code to load, interpret and compile. */
    static void copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(from, ValueLayout.JAVA_BYTE, fromOffset, to, ValueLayout.JAVA_BYTE, toOffset, bytes);
    }
}
