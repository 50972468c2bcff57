package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.concurrent.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Decides once whether a kernel uses the Vector API. Until the JIT has compiled it, vector code is a hundred times slower
 * than a plain loop. So a kernel starts with plain loops. When it has had enough work to repay the compilation, a background
 * thread warms the vector code up, and switches the kernel to it for good if it is faster.
 */
final class VectorTier {
    private static final long WORK_BEFORE_WARM_UP_BYTES = 128L << 20;

    /** The bfloat16 kernel takes several times as long to compile, so it needs more work to repay that. */
    private static final long BRAIN_FLOAT_WORK_BEFORE_WARM_UP_BYTES = 512L << 20;

    /** Shorter calls count as this long, because plain loops have a fixed cost for each call that vectors would save. */
    private static final int MIN_COUNTED_BYTES = 8 << 10;

    private final Kernel plain;

    /** A vector kernel has no state, so it is safe to publish without synchronisation. */
    private @Nullable VectorKernel adopted;

    /** Not synchronised: a lost update only delays the warm-up. */
    private long bytesUntilWarmUp;

    private boolean warmUpStarted;

    VectorTier(Kernel plain) {
        this.plain = plain;
        this.bytesUntilWarmUp =
                plain.type == DataType.BFLOAT16 ? BRAIN_FLOAT_WORK_BEFORE_WARM_UP_BYTES : WORK_BEFORE_WARM_UP_BYTES;
        this.warmUpStarted = !plain.hasVectorForm();
    }

    /** As {@link VectorKernel#combine}, but returns 0 until a vector kernel has been adopted. */
    int combine(long left, long right, long target, int bytes, int divisor) {
        VectorKernel vector = adopted;
        if (vector != null) {
            return vector.combine(left, right, target, bytes, divisor);
        }
        if (!warmUpStarted && (bytesUntilWarmUp -= Math.max(bytes, MIN_COUNTED_BYTES)) < 0 && claimWarmUp()) {
            Threads.startDaemon("jccl-vector-warm-up", new VectorWarmUp(plain));
        }
        return 0;
    }

    /** Warms up in the calling thread, unless that has been started before. Returns whether vectors are in use. */
    boolean warmUpNow() {
        if (claimWarmUp()) {
            new VectorWarmUp(plain).run();
        }
        return adopted != null;
    }

    void adopt(VectorKernel kernel) {
        adopted = kernel;
    }

    private synchronized boolean claimWarmUp() {
        boolean first = !warmUpStarted;
        warmUpStarted = true;
        return first;
    }
}
