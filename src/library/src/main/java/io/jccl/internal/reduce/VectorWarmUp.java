package io.jccl.internal.reduce;

import io.jccl.internal.memory.Region;
import java.lang.ref.Reference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs a vector kernel on zeros until it beats the plain loops, and then puts it to use. */
final class VectorWarmUp implements Runnable {
    private static final int SHORT_BYTES = 128;
    private static final int CALLS_IN_A_ROUND = 256;
    private static final int WINS_IN_A_ROW = 4;
    private static final int TRIES = 4;
    private static final int MAX_ROUNDS = 2000;

    /** The core may be the program's, and the compiler needs it too. */
    private static final long PAUSE_NANOS = 5_000_000;

    private final Kernel plain;
    private final @Nullable VectorKernel suspended;
    private final Tiles tiles = new Tiles();

    /** Without a {@code suspended} kernel it makes a new one. */
    VectorWarmUp(Kernel plain, @Nullable VectorKernel suspended) {
        this.plain = plain;
        this.suspended = suspended;
    }

    static long nanosOf(VectorKernel vector, Tiles tiles, int bytes) {
        long zeros = tiles.zerosAddress();
        long startNanos = System.nanoTime();
        vector.combine(zeros, zeros, zeros, bytes, 1);
        return System.nanoTime() - startNanos;
    }

    @Override
    public void run() {
        try {
            warmUp();
        } finally {
            // The kernel reaches the tiles by address alone.
            Reference.reachabilityFence(tiles);
        }
    }

    private void warmUp() {
        VectorKernel vector = suspended == null ? Specialiser.vectorKernelFor(plain.type, plain.kind) : suspended;
        long zeros = tiles.zerosAddress();
        int wins = 0;
        for (int round = 0; round < MAX_ROUNDS && wins < WINS_IN_A_ROW; round++) {
            LockSupport.parkNanos(PAUSE_NANOS);
            // Mostly empty calls get the kernel compiled before the JDK's slow stand-ins for it, which is less work.
            // They take every branch too, lest a user's call undo the compilation.
            for (int call = 0; call < CALLS_IN_A_ROUND; call++) {
                int divisor = plain.kind == Operator.Kind.AVG ? 1 + call % 3 : 1;
                vector.combine(zeros, zeros, zeros, call % 8 == 0 ? SHORT_BYTES : 0, divisor);
            }
            boolean wonShort = leastNanos(vector, SHORT_BYTES) < plainNanos(SHORT_BYTES);
            wins = wonShort && leastNanos(vector, Tiles.BYTES) < slowNanos() ? wins + 1 : 0;
        }
        if (wins == WINS_IN_A_ROW) {
            plain.vectors.adopt(vector, slowNanos());
        }
    }

    /** In the first-level cache a good vector kernel only ties with the loops. It gains where it overlaps reads with writes. */
    private long slowNanos() {
        return 3 * plainNanos(Tiles.BYTES);
    }

    /** The least of a few tries, as the first finds the caches cold. */
    private long leastNanos(VectorKernel vector, int bytes) {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < TRIES; i++) {
            least = Math.min(least, nanosOf(vector, tiles, bytes));
        }
        return least;
    }

    private long plainNanos(int bytes) {
        long zeros = tiles.zerosAddress();
        long least = Long.MAX_VALUE;
        for (int i = 0; i < TRIES; i++) {
            long startNanos = System.nanoTime();
            plain.combinePlainly(
                    tiles, Region.ADDRESSES, zeros, Region.ADDRESSES, zeros, Region.ADDRESSES, zeros, bytes, 1);
            least = Math.min(least, System.nanoTime() - startNanos);
        }
        return least;
    }
}
