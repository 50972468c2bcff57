package io.jccl.internal.reduce;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.memory.Region;
import java.lang.ref.Reference;
import java.util.concurrent.locks.LockSupport;

/** Runs a vector kernel on zeros until it beats the plain loops, and then puts it to use. */
final class VectorWarmUp implements Runnable {
    private static final int SHORT_BYTES = 128;
    private static final int CALLS_IN_A_ROUND = 256;
    private static final int WINS_IN_A_ROW = 4;
    private static final int TRIES = 4;
    private static final int MAX_ROUNDS = 2000;

    private final Kernel plain;
    private final Tiles tiles = new Tiles();

    VectorWarmUp(Kernel plain) {
        this.plain = plain;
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
        VectorKernel vector = Specialiser.vectorKernelFor(plain.type, plain.kind);
        long zeros = tiles.zerosAddress();
        int wins = 0;
        for (int round = 0; round < MAX_ROUNDS && wins < WINS_IN_A_ROW; round++) {
            LockSupport.parkNanos(Durations.WARM_UP_PAUSE_NANOS);
            // Most calls are empty, so that the JIT compiles the kernel before it spends time on the JDK's
            // slow Java fallbacks for vector operations. The calls also take every branch, so that no
            // user's call deoptimises the kernel later.
            for (int call = 0; call < CALLS_IN_A_ROUND; call++) {
                int divisor = plain.kind == Operator.Kind.AVG ? 1 + call % 3 : 1;
                vector.combine(zeros, zeros, zeros, call % 8 == 0 ? SHORT_BYTES : 0, divisor);
            }
            boolean wonShort = leastNanos(vector, SHORT_BYTES) < plainNanos(SHORT_BYTES);
            wins = wonShort && leastNanos(vector, Tiles.BYTES) < slowNanos() ? wins + 1 : 0;
        }
        if (wins == WINS_IN_A_ROW) {
            plain.vectors.adopt(vector);
        }
    }

    /**
     * The longest time for one tile at which vectors are still worth using. In the first-level cache they only tie with
     * the loops; their gain comes on larger data, where they overlap reads with writes.
     */
    private long slowNanos() {
        return 3 * plainNanos(Tiles.BYTES);
    }

    /** The shortest of a few timings, because the first one runs with cold caches. */
    private long leastNanos(VectorKernel vector, int bytes) {
        long zeros = tiles.zerosAddress();
        long least = Long.MAX_VALUE;
        for (int i = 0; i < TRIES; i++) {
            long startNanos = System.nanoTime();
            vector.combine(zeros, zeros, zeros, bytes, 1);
            least = Math.min(least, System.nanoTime() - startNanos);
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
