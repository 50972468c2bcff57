package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A model's gradients, as many arrays. Packing by hand copies them to buckets, sums those, and copies them back. */
final class TensorPatterns {
    private static final int BUCKET_COUNT = 256 << 10;

    private TensorPatterns() {}

    /** 100 matrices of 109 rows, and 100 vectors: 11,000 rows and 10 MB. */
    static Workload model(Communicator world, Arena arena) {
        List<float[][]> tensors = modelTensors();
        Span all = concat(tensors);
        float[][] rows = tensors.stream().flatMap(Stream::of).toArray(float[][]::new);
        Span bucket = world.allocate(arena, DataType.FLOAT32, BUCKET_COUNT);
        return summing(world, rows, () -> world.allReduce(all, ReduceOp.SUM), peer -> {
                    Span direct = Workload.memory(arena, DataType.FLOAT32, BUCKET_COUNT);
                    return bucketed(rows, direct, peer.allReduce(direct, direct));
                })
                .byHand(bucketed(rows, bucket, count -> world.allReduce(bucket.slice(0, count), ReduceOp.SUM)));
    }

    /** The same on half as many bytes. What stands for the work by hand is the plain call. */
    static Workload modelViaBrainFloats(Communicator world, Arena arena) {
        List<float[][]> tensors = modelTensors();
        Span all = concat(tensors);
        float[][] rows = tensors.stream().flatMap(Stream::of).toArray(float[][]::new);
        ReduceOp narrow = ReduceOp.SUM.via(DataType.BFLOAT16);
        return summing(world, rows, () -> world.allReduce(all, narrow), peer -> {
                    Span direct = Workload.memory(arena, DataType.FLOAT32, BUCKET_COUNT);
                    return bucketed(rows, direct, peer.allReduce(direct, direct));
                })
                .byHand(() -> world.allReduce(all, ReduceOp.SUM));
    }

    /** 256 arrays of 64 to 512 bytes. MPI makes a call for each, on direct buffers. */
    static Workload small(Communicator world, Arena arena) {
        float[][] rows =
                IntStream.range(0, 256).mapToObj(i -> new float[16 << (i % 4)]).toArray(float[][]::new);
        Span all = Span.concat(Stream.of(rows).map(Span::of).toList());
        Span bucket = world.allocate(arena, DataType.FLOAT32, all.count());
        return summing(world, rows, () -> world.allReduce(all, ReduceOp.SUM), peer -> {
                    List<Runnable> calls = Stream.of(rows)
                            .map(row -> Workload.memory(arena, DataType.FLOAT32, row.length))
                            .map(tensor -> ShortPatterns.whole(peer, tensor, tensor))
                            .toList();
                    return () -> calls.forEach(Runnable::run);
                })
                .byHand(bucketed(rows, bucket, _ -> world.allReduce(bucket, ReduceOp.SUM)));
    }

    private static List<float[][]> modelTensors() {
        return IntStream.range(0, 200)
                .mapToObj(i -> new float[i % 2 == 0 ? 109 : 1][128 + i % 200])
                .toList();
    }

    private static Span concat(List<float[][]> tensors) {
        return Span.concat(tensors.stream()
                .map(tensor -> tensor.length == 1 ? Span.of(tensor[0]) : Span.of(tensor))
                .toList());
    }

    private static Workload summing(
            Communicator world, float[][] rows, Runnable jccl, Function<PatternPeer, Runnable> mpi) {
        return new Workload(
                jccl,
                mpi,
                value -> Stream.of(rows).forEach(row -> Arrays.fill(row, (float) value)),
                () -> Stream.of(rows).allMatch(row -> Workload.holds(Span.of(row), Workload.sumOfInputs(world))));
    }

    private static Runnable bucketed(float[][] rows, Span bucket, IntConsumer sum) {
        FloatBuffer buffer =
                bucket.segment().asByteBuffer().order(ByteOrder.nativeOrder()).asFloatBuffer();
        return () -> {
            for (int first = 0, end = 0; first < rows.length; first = end) {
                for (buffer.clear(); end < rows.length && rows[end].length <= buffer.remaining(); end++) {
                    buffer.put(rows[end]);
                }
                sum.accept(buffer.flip().limit());
                for (int row = first; row < end; row++) {
                    buffer.get(rows[row]);
                }
            }
        };
    }
}
