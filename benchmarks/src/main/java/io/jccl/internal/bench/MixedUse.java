package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Runs every type, op and kind of memory until the JIT has seen them, as a real program's JVM would have. Code that is
 * fast only while its profile is pure shows up after this.
 */
final class MixedUse {
    private static final int REPEATS = 60;
    private static final List<Integer> BLOCK_BYTES = List.of(8, 512, 40_000);
    private static final List<ReduceOp> OPS =
            BenchOp.REDUCTIONS.stream().map(BenchOp::reduceOp).toList();

    private MixedUse() {}

    static void run(Communicator world) {
        int bytes = 2 * world.size() * BLOCK_BYTES.getLast();
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            List<Span> kinds = List.of(
                    Span.of(new byte[bytes]),
                    Span.of(new float[bytes / Float.BYTES]),
                    Span.of(new long[bytes / Long.BYTES]),
                    Span.of(ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder())),
                    Span.of(confined.allocate(bytes), DataType.INT8),
                    Span.of(shared.allocate(bytes), DataType.INT8),
                    world.allocate(shared, DataType.INT8, bytes));
            for (Span memory : kinds) {
                for (ElementType type : ElementType.values()) {
                    for (int blockBytes : BLOCK_BYTES) {
                        runOn(
                                world,
                                memory.as(type.dataType),
                                type,
                                (long) world.size() * blockBytes / type.byteSize());
                    }
                }
            }
        }
    }

    private static void runOn(Communicator world, Span memory, ElementType type, long count) {
        Span send = memory.slice(0, count);
        Span recv = memory.slice(count, count);
        Span block = recv.slice(0, count / world.size());
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            ReduceOp op = OPS.get(repeat % OPS.size());
            boolean bitwise = List.of(ReduceOp.AND, ReduceOp.OR, ReduceOp.XOR).contains(op);
            op = bitwise && type.isFloating() ? ReduceOp.SUM : op;
            world.allReduce(repeat % 3 == 0 ? recv : send, recv, op);
            switch (repeat % 5) {
                case 0 -> world.allToAll(send, recv);
                case 1 -> world.broadcast(recv, repeat % world.size());
                case 2 -> world.reduceScatter(send, block, op);
                case 3 -> world.allGather(block, send);
                default -> world.scan(send, recv, op);
            }
        }
    }
}
