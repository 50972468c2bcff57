package io.jccl.internal.bench;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Patterns of short calls, where the time is in the path and not in the bytes. */
final class ShortPatterns {
    private static final int FACES = 6;
    private static final int TENSORS = 256;

    private ShortPatterns() {}

    /** A solver's dot product. */
    static Workload scalar(Communicator world, Arena arena) {
        Span buffer = Workload.memory(arena, DataType.FLOAT64, 1);
        double[] inputAndSum = new double[2];
        return new Workload(
                () -> inputAndSum[1] = world.allReduce(inputAndSum[0], ReduceOp.SUM),
                peer -> whole(peer, buffer, buffer),
                value -> inputAndSum[0] = value,
                () -> inputAndSum[1] == Workload.sumOfInputs(world));
    }

    /** 4,096 calls, each with another count below 1,000 and a new span. */
    static Workload sizes(Communicator world, Arena arena) {
        int[] counts = new SplittableRandom(1).ints(4096, 1, 1000).toArray();
        Span all = Workload.memory(
                arena, DataType.INT32, IntStream.of(counts).max().orElseThrow());
        return new Workload(
                () -> {
                    for (int count : counts) {
                        world.allReduce(all.slice(0, count), ReduceOp.MAX);
                    }
                },
                peer -> {
                    IntConsumer call = peer.allReduce(all, all);
                    return () -> {
                        for (int count : counts) {
                            call.accept(count);
                        }
                    };
                },
                value -> Workload.fill(all, value),
                () -> Workload.holds(all, world.size()));
    }

    static Workload barrier(Communicator world, Arena unused) {
        return new Workload(world::barrier, PatternPeer::barrier, _ -> {}, () -> true);
    }

    /** Six faces of 512 bytes to the next rank, in one group. */
    static Workload halo(Communicator world, Arena arena) {
        int next = (world.rank() + 1) % world.size();
        int previous = (world.rank() + world.size() - 1) % world.size();
        List<Span> sent = spans(FACES, _ -> Workload.memory(arena, DataType.FLOAT64, 64));
        List<Span> received = spans(FACES, _ -> Workload.memory(arena, DataType.FLOAT64, 64));
        return new Workload(
                () -> world.group(all -> {
                    for (int face = 0; face < FACES; face++) {
                        all.recv(received.get(face), previous, face);
                        all.send(sent.get(face), next, face);
                    }
                }),
                peer -> peer.exchange(sent, next, received, previous),
                value -> sent.forEach(face -> Workload.fill(face, value)),
                () -> received.stream().allMatch(face -> Workload.holds(face, previous + 1)));
    }

    static Workload manyAsync(Communicator world, Arena arena) {
        Request[] requests = new Request[TENSORS];
        return many(world, arena, tensors -> {
            for (int i = 0; i < TENSORS; i++) {
                requests[i] = world.async().allReduce(tensors.get(i), ReduceOp.SUM);
            }
            Request.awaitAll(requests);
        });
    }

    static Workload manyGroup(Communicator world, Arena arena) {
        return many(
                world,
                arena,
                tensors -> world.group(all -> tensors.forEach(tensor -> all.allReduce(tensor, ReduceOp.SUM))));
    }

    /** A communicator that lives for one barrier. */
    static Workload split(Communicator world, Arena unused) {
        int[] ranks = new int[1];
        return new Workload(
                () -> {
                    try (Communicator part = requireNonNull(world.split(0, 0))) {
                        part.barrier();
                        ranks[0] = part.size();
                    }
                },
                PatternPeer::splitOnce,
                _ -> ranks[0] = 0,
                () -> ranks[0] == world.size());
    }

    static Runnable whole(PatternPeer peer, Span send, Span recv) {
        IntConsumer call = peer.allReduce(send, recv);
        int count = (int) send.count();
        return () -> call.accept(count);
    }

    /** A model's small tensors, of 64 to 512 bytes. MPI sums them by the faster of its ways: one blocking call after another. */
    private static Workload many(Communicator world, Arena arena, Consumer<List<Span>> sumAll) {
        List<Span> tensors = spans(TENSORS, i -> Workload.memory(arena, DataType.FLOAT32, 16L << (i % 4)));
        return new Workload(
                () -> sumAll.accept(tensors),
                peer -> {
                    List<Runnable> calls = tensors.stream()
                            .map(tensor -> whole(peer, tensor, tensor))
                            .toList();
                    return () -> calls.forEach(Runnable::run);
                },
                value -> tensors.forEach(tensor -> Workload.fill(tensor, value)),
                () -> tensors.stream().allMatch(tensor -> Workload.holds(tensor, Workload.sumOfInputs(world))));
    }

    private static List<Span> spans(int count, IntFunction<Span> make) {
        return IntStream.range(0, count).mapToObj(make).toList();
    }
}
