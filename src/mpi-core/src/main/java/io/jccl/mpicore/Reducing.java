package io.jccl.mpicore;

import io.jccl.api.Blocks;
import io.jccl.api.Operations;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Translates the reducing collectives into jccl's. Passing one buffer as both input and output means in place. */
@SuppressWarnings("ReferenceEquality")
public record Reducing(Translation call, OpBacking op, TypeBacking type) {
    /** The limit of {@link ReduceOp#of}. A user's op may count on getting the whole message, so that is one record. */
    private static final long MAX_RECORD_BYTES = 16 << 20;

    /** The most that a Java array or buffer can hold. */
    private static final long MAX_WHOLE_BYTES = Integer.MAX_VALUE - 8;

    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count) {
        Span recv = output(recvbuf, count);
        Span send = input(sendbuf, count, recvbuf, recv);
        if (isLong(count)) {
            runLong("allReduce", send, whole -> whole.allReduce(send, recv));
        } else {
            call.track(operations().allReduce(send, recv, reduceOp(count)));
        }
    }

    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, int root) {
        Span recv = call.comm.isRoot(root) ? output(recvbuf, count) : null;
        Span send = input(sendbuf, count, recvbuf, recv);
        if (isLong(count)) {
            runLong("reduce to rank " + root, send, whole -> whole.reduce(send, recv, root));
        } else {
            call.track(operations().reduce(send, recv, reduceOp(count), root));
        }
    }

    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count) {
        Span recv = output(recvbuf, count);
        Span send = input(sendbuf, count, recvbuf, recv);
        if (isLong(count)) {
            runLong("scan", send, whole -> whole.scan(send, recv, true));
        } else {
            call.track(operations().scan(send, recv, reduceOp(count)));
        }
    }

    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count) {
        Span recv = recvbuf == null && call.comm.rank == 0 ? null : output(recvbuf, count);
        Span send = input(sendbuf, count, recvbuf, recv);
        Span result = recv == null ? Translation.scratchLike(send) : recv;
        if (isLong(count)) {
            runLong("exScan", send, whole -> whole.scan(send, result, false));
        } else {
            call.track(operations().exclusiveScan(send, result, reduceOp(count)));
        }
    }

    public void reduceScatterBlock(@Nullable Object sendbuf, @Nullable Object recvbuf, int count) {
        Span send = input(sendbuf, Translation.total(count, call.comm.worldRanks.length), null, null);
        Span recv = apartFrom(send, sendbuf, recvbuf, count);
        if (isLong(count)) {
            Blocks blocks = Blocks.even(send.count(), call.comm.worldRanks.length);
            runLong("reduceScatterBlock", send, whole -> whole.reduceScatter(send, blocks, recv));
        } else {
            call.track(operations().reduceScatter(send, recv, reduceOp(count)));
        }
    }

    public void reduceScatter(@Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts) {
        long[] lengths = new long[call.comm.worldRanks.length];
        Fault.atLeast(counts, lengths.length, "the array of counts");
        int total = 0;
        BigInteger common = BigInteger.ZERO;
        for (int rank = 0; rank < lengths.length; rank++) {
            lengths[rank] = Fault.count(counts[rank]) * type.map.bytes / type.map.type.byteSize();
            total = Math.addExact(total, counts[rank]);
            common = op instanceof OpBacking.User ? common.gcd(BigInteger.valueOf(counts[rank])) : common;
        }
        Span send = input(sendbuf, total, null, null);
        Span recv = apartFrom(send, sendbuf, recvbuf, counts[call.comm.rank]);
        Blocks blocks = Blocks.packed(lengths);
        if (isLong(common.intValue())) {
            runLong(
                    "reduceScatter " + Arrays.toString(lengths),
                    send,
                    whole -> whole.reduceScatter(send, blocks, recv));
        } else {
            call.track(operations().reduceScatterV(send, blocks, recv, reduceOp(common.intValue())));
        }
    }

    public void locally(@Nullable Object inBuf, @Nullable Object inOutBuf, int count) {
        Span result = output(inOutBuf, count);
        try (Arena arena = Arena.ofConfined()) {
            long bytes = count * type.map.bytes;
            Span left = Span.of(arena.allocate(bytes, Long.BYTES), result.type());
            Span right = Span.of(arena.allocate(bytes, Long.BYTES), result.type());
            input(inBuf, count, null, null).copyTo(left);
            result.copyTo(right);
            op.combiner().combine(left.segment(), right.segment());
            left.copyTo(result);
        }
    }

    private Operations<?> operations() {
        String label = op instanceof OpBacking.Predefined predefined ? predefined.label() : null;
        if (label == null) {
            return call.operations();
        }
        return call.waits
                ? call.comm.labelled(label)
                : call.comm.labelled(label).communicator().async();
    }

    private ReduceOp reduceOp(int count) {
        return op.reduceOp(type.map, count);
    }

    private boolean isLong(int count) {
        if (op instanceof OpBacking.Predefined || count * type.map.bytes <= MAX_RECORD_BYTES) {
            return false;
        }
        Fault.unless(
                count * Math.max(type.map.bytes, type.map.extent()) <= MAX_WHOLE_BYTES,
                ErrorClass.COUNT,
                "a user's op gets the whole message, which must be under 2 GiB; reduce it in parts");
        return true;
    }

    private void runLong(String name, Span send, Consumer<LongReduction> body) {
        LongReduction.run(
                call, name + " of " + send.count() + " " + send.type() + " by a user's op", op.combiner(), body);
    }

    private Span input(@Nullable Object sendbuf, int count, @Nullable Object recvbuf, @Nullable Span recv) {
        BufferBytes.checkReducible(sendbuf, count, type.map);
        return sendbuf == recvbuf && recv != null ? recv : call.input(sendbuf, count, type, null);
    }

    private Span output(@Nullable Object recvbuf, int count) {
        BufferBytes.checkReducible(recvbuf, count, type.map);
        return call.output(recvbuf, count, type);
    }

    /**
     * The span to receive into: {@code recvbuf}, or scratch that is copied to it afterwards if it may overlap the
     * input. jccl's in-place form cannot be used, as it leaves the result elsewhere and overwrites the input.
     */
    private Span apartFrom(Span send, @Nullable Object sendbuf, @Nullable Object recvbuf, int count) {
        Span recv = output(recvbuf, count);
        if (sendbuf != recvbuf
                && send.isContiguous()
                && recv.isContiguous()
                && send.segment().asOverlappingSlice(recv.segment()).isEmpty()) {
            return recv;
        }
        Span result = Translation.scratchLike(recv);
        call.afterwards(() -> result.copyTo(recv));
        return result;
    }
}
