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
    private static final int MAX_REQUEST_BYTES = 48;
    private static final int CALLS_IN_A_BATCH = 8;
    private static final int BATCHES = 50;

    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();

    private Allocations() {}

    static void check(Communicator world) {
        int peer = 1 - world.rank();
        assertThat(bytesForEach(() -> world.allGather(1)))
                .as("a call that returns a new array")
                .isPositive();
        assertNone("barrier", world::barrier);
        assertNone("scalars", () -> {
            world.allReduce(1.0, ReduceOp.AVG);
            world.allReduce(1L, ReduceOp.MAX);
            world.allReduce(true, ReduceOp.AND);
        });
        for (int count : List.of(2, 300, 40_000)) {
            Span other = Span.of(new float[count]);
            for (Span data : List.of(
                    Span.of(new float[count]), Span.of(Arena.ofAuto().allocate(4L * count), DataType.FLOAT32))) {
                assertNone("collectives on " + data, () -> {
                    world.allReduce(data, ReduceOp.AVG);
                    world.allReduce(data, other, ReduceOp.SUM);
                    world.allToAll(other, data);
                    world.broadcast(data, 1);
                });
                assertNone("messages of " + data, () -> world.sendRecv(data, peer, other, peer, 0));
                try (Prepared sum = world.prepare().allReduce(data, ReduceOp.SUM)) {
                    assertThat(bytesForEach(() -> sum.start().await()))
                            .as("a prepared call")
                            .isLessThanOrEqualTo(MAX_REQUEST_BYTES);
                }
            }
        }
    }

    private static void assertNone(String what, Runnable call) {
        assertThat(bytesForEach(call)).as(what).isZero();
    }

    /**
     * In the quietest batch. The others may have a first use, or a peer so late that the watchdog has looked into it,
     * but what calls allocate as a rule is in them all.
     */
    private static long bytesForEach(Runnable call) {
        long least = Long.MAX_VALUE;
        for (int batch = 0; batch < BATCHES; batch++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS_IN_A_BATCH; i++) {
                call.run();
            }
            least = Math.min(least, THREADS.getCurrentThreadAllocatedBytes() - before);
        }
        return Math.ceilDiv(least, CALLS_IN_A_BATCH);
    }
}
