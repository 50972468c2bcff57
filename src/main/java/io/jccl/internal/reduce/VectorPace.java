package io.jccl.internal.reduce;

/**
 * Times one channel's vector kernels now and then. The JIT throws a kernel's code away when a class is loaded that it had
 * not reckoned with, and the kernel then crawls until it has been compiled again.
 */
final class VectorPace {
    private static final int BYTES_BETWEEN_TIMINGS = 512 << 10;
    private static final int MIN_COUNTED_BYTES = 8 << 10;

    /** Compiled code is several times faster even from main memory, and any other several times slower. */
    private static final long SLOW_NANOS_FOR_EACH_BYTE = 1;

    private static final long SLOW_NANOS_FOR_EACH_CALL = 1000;

    /** One or two may have lost their core, or met new pages. */
    private static final int SLOW_CALLS_IN_A_ROW = 4;

    private long untimedBytes;
    private int slowCalls;

    boolean isDue(int bytes) {
        untimedBytes += Math.max(bytes, MIN_COUNTED_BYTES);
        return untimedBytes >= BYTES_BETWEEN_TIMINGS || slowCalls > 0;
    }

    /** Takes the time of a call that was due. */
    boolean hasCollapsed(int bytes, long nanos) {
        untimedBytes = 0;
        slowCalls = nanos > SLOW_NANOS_FOR_EACH_CALL + bytes * SLOW_NANOS_FOR_EACH_BYTE ? slowCalls + 1 : 0;
        boolean collapsed = slowCalls == SLOW_CALLS_IN_A_ROW;
        slowCalls = collapsed ? 0 : slowCalls;
        return collapsed;
    }
}
