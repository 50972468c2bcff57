package io.jccl.internal.reduce;

import io.jccl.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs a vector kernel on data of its own until it beats the tiles, and then puts it to use. */
final class VectorWarmUp implements Runnable {
    private static final int BYTES = 128;
    private static final int CALLS_IN_A_ROUND = 256;
    private static final int WINS_IN_A_ROW = 4;
    private static final int MAX_ROUNDS = 2000;

    /** The core may be the program's, and the compiler needs it too. */
    private static final long PAUSE_NANOS = 5_000_000;

    private final Kernel tiled;
    private final int arrays;
    private final Tiles tiles = new Tiles();

    private final @Nullable VectorKernel suspended;

    /** Without a {@code suspended} kernel it makes a new one. */
    VectorWarmUp(Kernel tiled, int arrays, @Nullable VectorKernel suspended) {
        this.suspended = suspended;
        this.tiled = tiled;
        this.arrays = arrays;
    }

    @Override
    public void run() {
        VectorKernel vector = suspended == null ? tiled.vectors.newKernel(arrays) : suspended;
        Region left = operand(VectorKernel.LEFT_ARRAY);
        Region right = operand(VectorKernel.RIGHT_ARRAY);
        Region target = operand(VectorKernel.TARGET_ARRAY);
        try {
            if (comesToWin(vector, left, right, target)) {
                tiled.vectors.adopt(arrays, vector);
            }
        } finally {
            Reference.reachabilityFence(List.of(left, right, target));
        }
    }

    private boolean comesToWin(VectorKernel vector, Region left, Region right, Region target) {
        int wins = 0;
        for (int round = 0; round < MAX_ROUNDS && wins < WINS_IN_A_ROW; round++) {
            // Mostly empty calls get the kernel compiled before the JDK's slow stand-ins for it, which is less work.
            // They take every branch too, lest a user's call undo the compilation.
            for (int call = 0; call < CALLS_IN_A_ROUND; call++) {
                int divisor = tiled.kind == Operator.Kind.AVG ? 1 + call % 3 : 1;
                vector.combine(left, 0, right, 0, target, 0, call % 8 == 0 ? BYTES : 0, divisor);
            }
            long start = System.nanoTime();
            vector.combine(left, 0, right, 0, target, 0, BYTES, 1);
            long middle = System.nanoTime();
            tiled.combineTiles(tiles, left, 0, right, 0, target, 0, BYTES, 1);
            wins = middle - start < System.nanoTime() - middle ? wins + 1 : 0;
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return wins == WINS_IN_A_ROW;
    }

    private Region operand(int flag) {
        return Region.of(
                (arrays & flag) == 0
                        ? Arena.ofAuto().allocate(BYTES)
                        : Types.newArray(tiled.type, BYTES / tiled.type.byteSize()));
    }
}
