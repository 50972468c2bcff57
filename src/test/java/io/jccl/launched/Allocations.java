package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.util.List;

/** Checks what warm calls allocate. */
final class Allocations {
    /** One request object, and nothing beside it. */
    private static final int MAX_REQUEST_BYTES = 56;

    private static final int CALLS_IN_A_BATCH = 8;
    private static final long PATIENCE_NANOS = 10_000_000_000L;

    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();

    private Allocations() {}

    static void check(Communicator world) {
        int peer = 1 - world.rank();
        assertThat(bytesForEach(world, Long.MAX_VALUE, () -> world.allGather(1)))
                .as("a call that returns a new array")
                .isPositive();
        assertNone(world, "barrier", world::barrier);
        assertNone(world, "scalars", () -> {
            world.allReduce(1.0, ReduceOp.AVG);
            world.allReduce(1L, ReduceOp.MAX);
            world.allReduce(true, ReduceOp.AND);
        });
        for (int count : List.of(2, 300, 40_000)) {
            Span other = Span.of(new float[count]);
            for (Span data : List.of(
                    Span.of(new float[count]), Span.of(Arena.ofAuto().allocate(4L * count), DataType.FLOAT32))) {
                assertNone(world, "collectives on " + data, () -> {
                    world.allReduce(data, ReduceOp.AVG);
                    world.allReduce(data, other, ReduceOp.SUM);
                    world.allToAll(other, data);
                    world.broadcast(data, 1);
                });
                assertNone(world, "messages of " + data, () -> world.sendRecv(data, peer, other, peer, 0));
                try (Prepared sum = world.prepare().allReduce(data, ReduceOp.SUM)) {
                    assertThat(bytesForEach(
                                    world, MAX_REQUEST_BYTES, () -> sum.start().await()))
                            .as("a prepared call")
                            .isLessThanOrEqualTo(MAX_REQUEST_BYTES);
                }
            }
        }
    }

    private static void assertNone(Communicator world, String what, Runnable call) {
        assertThat(bytesForEach(world, 0, call)).as(what).isZero();
    }

    /**
     * In the quietest batch, of as many as it takes every rank to get down to {@code goalBytes}. A batch may have a first
     * use, a late peer, or code that the JIT is compiling anew, but what calls allocate as a rule is in them all.
     */
    private static long bytesForEach(Communicator world, long goalBytes, Runnable call) {
        long startNanos = System.nanoTime();
        long least = Long.MAX_VALUE;
        do {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS_IN_A_BATCH; i++) {
                call.run();
            }
            least = Math.min(least, Math.ceilDiv(THREADS.getCurrentThreadAllocatedBytes() - before, CALLS_IN_A_BATCH));
        } while (!world.allReduce(least <= goalBytes || System.nanoTime() - startNanos > PATIENCE_NANOS, ReduceOp.AND));
        return least;
    }
}
