package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one kernel goes over to the Vector API. Until the JIT has compiled it, that is a hundred times slower
 * than tiles, and getting there takes half a second. So only a kernel that has had much work gets it, and only after a
 * background thread has warmed it up and found it faster.
 */
final class VectorTier {
    private static final long WORK_BEFORE_WARM_UP_BYTES = 128L << 20;

    /** A call counts as this long at least: the copies into and out of tiles have a fixed cost. */
    private static final int MIN_COUNTED_BYTES = 8 << 10;

    private final DataType type;
    private final Operator.Kind kind;
    private final Class<?> arrayClass;

    // By choice of arrays. Kernels have no state, and a count that a race spoils only moves the warm-up.
    private final @Nullable VectorKernel[] ready = new VectorKernel[VectorKernel.ARRAY_CHOICES];
    private final long[] workBytes = new long[VectorKernel.ARRAY_CHOICES];
    private final boolean[] tried = new boolean[VectorKernel.ARRAY_CHOICES];

    VectorTier(DataType type, Operator.Kind kind) {
        this.type = type;
        this.kind = kind;
        this.arrayClass = Types.newArray(type, 0).getClass();
    }

    /** Null if these operands must go through tiles, for now or for good. */
    @Nullable
    VectorKernel kernelFor(Kernel tiled, Region left, Region right, Region target, int bytes) {
        int arrays = flagOf(left, VectorKernel.LEFT_ARRAY)
                | flagOf(right, VectorKernel.RIGHT_ARRAY)
                | flagOf(target, VectorKernel.TARGET_ARRAY);
        if (arrays >= VectorKernel.ARRAY_CHOICES) {
            return null;
        }
        VectorKernel kernel = ready[arrays];
        if (kernel == null) {
            workBytes[arrays] += Math.max(bytes, MIN_COUNTED_BYTES);
            if (workBytes[arrays] > WORK_BEFORE_WARM_UP_BYTES && !tried[arrays]) {
                startWarmUp(tiled, arrays);
            }
        }
        return kernel;
    }

    VectorKernel newKernel(int arrays) {
        return (VectorKernel) Specialiser.copyOf("VectorLoop", new Specialiser.Constants(type, kind, arrays));
    }

    void adopt(int arrays, VectorKernel kernel) {
        ready[arrays] = kernel;
    }

    /** Goes back to tiles while a kernel that has lost its compiled code is warmed up again. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void suspend(Kernel tiled, @Nullable VectorKernel slow) {
        for (int arrays = 0; arrays < ready.length; arrays++) {
            if (slow != null && ready[arrays] == slow) {
                ready[arrays] = null;
                Threads.startDaemon("jccl-vector-warm-up", new VectorWarmUp(tiled, arrays, slow));
            }
        }
    }

    private int flagOf(Region operand, int flag) {
        if (operand.isAddressable()) {
            return 0;
        }
        return operand.view().getClass() == arrayClass ? flag : VectorKernel.ARRAY_CHOICES;
    }

    private synchronized void startWarmUp(Kernel tiled, int arrays) {
        if (!tried[arrays] && type != DataType.FLOAT16) {
            Threads.startDaemon("jccl-vector-warm-up", new VectorWarmUp(tiled, arrays, null));
        }
        tried[arrays] = true;
    }
}
