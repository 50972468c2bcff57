package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.jit.OutOfLine;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one kernel uses the Vector API. Until the JIT has compiled it, that is a hundred times slower than plain
 * loops. So only a kernel that has had much work gets it, only after a background thread has warmed it up and found it
 * faster, and only for as long as it stays so: the JIT may throw its code away at any time, or compile it anew and worse.
 */
final class VectorTier {
    private static final long WORK_BEFORE_WARM_UP_BYTES = 128L << 20;

    /** Its kernel takes several times as long to compile, and so must have more to gain. */
    private static final long BRAIN_FLOAT_WORK_BEFORE_WARM_UP_BYTES = 512L << 20;

    /** A call counts as this long at least, since the plain way has a fixed cost. */
    private static final int MIN_COUNTED_BYTES = 8 << 10;

    private static final int BYTES_BETWEEN_TRIALS = 1 << 20;

    /** One or two may have lost their core. */
    private static final int SLOW_TRIALS_IN_A_ROW = 4;

    /** A kernel in use, and the time for a tile beyond which it is no longer worth using. */
    private record Adopted(VectorKernel kernel, long slowNanos) {}

    private final Kernel plain;
    private @Nullable Adopted adopted;

    /** A count that a race spoils only moves the warm-up. */
    private long bytesUntilWarmUp;

    private boolean tried;

    VectorTier(Kernel plain) {
        this.plain = plain;
        this.bytesUntilWarmUp =
                plain.type == DataType.BFLOAT16 ? BRAIN_FLOAT_WORK_BEFORE_WARM_UP_BYTES : WORK_BEFORE_WARM_UP_BYTES;
        this.tried = plain.type == DataType.FLOAT16;
    }

    /** As {@link VectorKernel#combine}. It does nothing while there is no kernel worth using. */
    int combine(Tiles tiles, long left, long right, long target, int bytes, int divisor) {
        Adopted current = adopted;
        int countedBytes = Math.max(bytes, MIN_COUNTED_BYTES);
        if (current == null) {
            if (!tried && (bytesUntilWarmUp -= countedBytes) < 0) {
                startWarmUp();
            }
            return 0;
        }
        tiles.bytesSinceTrial += countedBytes;
        return tiles.bytesSinceTrial < BYTES_BETWEEN_TRIALS || passesTrial(current, tiles)
                ? current.kernel.combine(left, right, target, bytes, divisor)
                : 0;
    }

    void adopt(VectorKernel kernel, long slowNanos) {
        adopted = new Adopted(kernel, slowNanos);
    }

    @OutOfLine
    private boolean passesTrial(Adopted current, Tiles tiles) {
        tiles.bytesSinceTrial = 0;
        for (int trial = 0; trial < SLOW_TRIALS_IN_A_ROW; trial++) {
            if (VectorWarmUp.nanosOf(current.kernel, tiles, Tiles.BYTES) <= current.slowNanos) {
                return true;
            }
        }
        suspend(current);
        return false;
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized void suspend(Adopted slow) {
        if (adopted == slow) {
            adopted = null;
            Threads.startDaemon("jccl-vector-warm-up", new VectorWarmUp(plain, slow.kernel));
        }
    }

    @OutOfLine
    private synchronized void startWarmUp() {
        if (!tried) {
            tried = true;
            Threads.startDaemon("jccl-vector-warm-up", new VectorWarmUp(plain, null));
        }
    }
}
