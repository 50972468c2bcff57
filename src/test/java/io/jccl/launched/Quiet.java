package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** A program for {@code mpirun}: prints how many bytes blocking calls on reused spans allocate, once compiled. */
public final class Quiet {
    private Quiet() {}

    public static void main(String[] arguments) {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Communicator world = Jccl.init()) {
            List<Span> spans = new ArrayList<>();
            for (int count : List.of(2, 300, 40_000)) {
                spans.addAll(List.of(
                        Span.of(new float[count]), Span.of(Arena.global().allocate(4L * count), DataType.FLOAT32)));
            }
            Span[] all = spans.toArray(Span[]::new);
            Span[] others = spans.stream()
                    .map(span -> Span.of(new float[(int) span.count()]))
                    .toArray(Span[]::new);
            long least = Long.MAX_VALUE;
            // Vector kernels allocate until the JIT has compiled them, and the watch does if a peer is very late.
            for (int batch = 0; batch < 600 && world.allReduce(least > 0, ReduceOp.OR); batch++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 10 * all.length; i++) {
                    calls(world, all[i % all.length], others[i % all.length]);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            System.out.println("allocated " + least);
        }
    }

    private static void calls(Communicator world, Span data, Span other) {
        world.allReduce(data, ReduceOp.AVG);
        world.allReduce(data, other, ReduceOp.SUM);
        world.allToAll(other, data);
        world.broadcast(data, 1);
        world.barrier();
        world.send(data, Communicator.NO_RANK, 0);
    }
}
