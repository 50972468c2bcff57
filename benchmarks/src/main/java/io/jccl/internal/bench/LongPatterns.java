package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.stream.IntStream;

/** Patterns of long calls. Each batch's input has just been written, so no other core's cache holds it. */
final class LongPatterns {
    private static final int COUNT = 1 << 20;

    private LongPatterns() {}

    static Workload freshAllReduce(Communicator world, Arena arena) {
        Span send = Workload.memory(arena, DataType.FLOAT32, COUNT);
        Span recv = Workload.memory(arena, DataType.FLOAT32, COUNT);
        return new Workload(
                () -> world.allReduce(send, recv, ReduceOp.SUM),
                peer -> ShortPatterns.whole(peer, send, recv),
                value -> Workload.fill(send, value),
                () -> Workload.holds(recv, Workload.sumOfInputs(world)));
    }

    static Workload freshAllToAll(Communicator world, Arena arena) {
        return allToAll(world, arena, COUNT, false);
    }

    /** In place, against MPI out of place. */
    static Workload inPlaceAllToAll(Communicator world, Arena arena) {
        return allToAll(world, arena, COUNT / 2, true);
    }

    /** bfloat16, against MPI summing as many floats. */
    static Workload brainFloats(Communicator world, Arena arena) {
        Span send = Workload.memory(arena, DataType.BFLOAT16, COUNT);
        Span recv = Workload.memory(arena, DataType.BFLOAT16, COUNT);
        return new Workload(
                () -> world.allReduce(send, recv, ReduceOp.SUM),
                peer -> ShortPatterns.whole(
                        peer,
                        Workload.memory(arena, DataType.FLOAT32, COUNT),
                        Workload.memory(arena, DataType.FLOAT32, COUNT)),
                value -> Workload.fill(send, value),
                () -> Workload.holds(recv, Workload.sumOfInputs(world)));
    }

    /** An average of an array, in place. MPI only sums, and on a direct buffer. */
    static Workload average(Communicator world, Arena arena) {
        Span array = Span.of(new float[COUNT]);
        Span buffer = Workload.memory(arena, DataType.FLOAT32, COUNT);
        return new Workload(
                () -> world.allReduce(array, ReduceOp.AVG),
                peer -> ShortPatterns.whole(peer, buffer, buffer),
                value -> List.of(array, buffer).forEach(span -> Workload.fill(span, value)),
                () -> Workload.holds(array, (world.size() + 1) / 2.0));
    }

    /** 256 KiB, for which the other ranks have waited 20 ms. */
    static Workload late(Communicator world, Arena arena) {
        Span data = Workload.memory(arena, DataType.FLOAT32, 64 << 10);
        return new Workload(
                () -> world.allReduce(data, ReduceOp.SUM),
                peer -> ShortPatterns.whole(peer, data, data),
                value -> Workload.fill(data, value),
                () -> Workload.holds(data, Workload.sumOfInputs(world)),
                20_000_000,
                null);
    }

    private static Workload allToAll(Communicator world, Arena arena, int count, boolean inPlace) {
        long block = count / world.size();
        Span send = Workload.memory(arena, DataType.FLOAT32, block * world.size());
        Span other = Workload.memory(arena, DataType.FLOAT32, block * world.size());
        Span recv = inPlace ? send : other;
        return new Workload(
                () -> world.allToAll(send, recv),
                peer -> peer.allToAll(send, other),
                value -> Workload.fill(send, value),
                () -> IntStream.range(0, world.size())
                        .allMatch(rank -> Workload.holds(recv.slice(rank * block, block), rank + 1)));
    }
}
