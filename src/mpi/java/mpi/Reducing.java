package mpi;

import io.jccl.api.Blocks;
import io.jccl.api.Operations;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The collectives that reduce, as jccl's. One buffer given twice means in place. */
@SuppressWarnings("ReferenceEquality")
record Reducing(Call call, Op op, Datatype type) {
    /** MPI hands a short message to a user's op whole, and programs count on that. So such a message is one record. */
    private static final long MAX_WHOLE_BYTES = 64 << 10;

    void allReduce(Object sendbuf, Object recvbuf, int count) {
        Span recv = output(recvbuf, count);
        call.track(operations().allReduce(input(sendbuf, count, recvbuf, recv), recv, reduceOp(count)));
    }

    void reduce(Object sendbuf, Object recvbuf, int count, int root) {
        Span recv = call.comm.isRoot(root) ? output(recvbuf, count) : null;
        call.track(operations().reduce(input(sendbuf, count, recvbuf, recv), recv, reduceOp(count), root));
    }

    void scan(Object sendbuf, Object recvbuf, int count) {
        Span recv = output(recvbuf, count);
        call.track(operations().scan(input(sendbuf, count, recvbuf, recv), recv, reduceOp(count)));
    }

    void exScan(Object sendbuf, @Nullable Object recvbuf, int count) {
        Span recv = recvbuf == null && call.comm.rank == 0 ? null : output(recvbuf, count);
        Span send = input(sendbuf, count, recvbuf, recv);
        call.track(operations().exclusiveScan(send, recv == null ? Call.scratchLike(send) : recv, reduceOp(count)));
    }

    void reduceScatterBlock(Object sendbuf, Object recvbuf, int count) {
        Span send = input(sendbuf, Call.total(count, call.comm.worldRanks.length), null, null);
        call.track(operations().reduceScatter(send, apartFrom(send, sendbuf, recvbuf, count), reduceOp(count)));
    }

    void reduceScatter(Object sendbuf, Object recvbuf, int[] counts) {
        long[] lengths = new long[call.comm.worldRanks.length];
        Fault.atLeast(counts, lengths.length, "the array of counts");
        int total = 0;
        BigInteger common = BigInteger.ZERO;
        for (int rank = 0; rank < lengths.length; rank++) {
            lengths[rank] = Fault.count(counts[rank]) * type.map.bytes / type.map.type.byteSize();
            total = Math.addExact(total, counts[rank]);
            common = op.uf == null ? common : common.gcd(BigInteger.valueOf(counts[rank]));
        }
        Span send = input(sendbuf, total, null, null);
        call.track(operations()
                .reduceScatterV(
                        send,
                        Blocks.packed(lengths),
                        apartFrom(send, sendbuf, recvbuf, counts[call.comm.rank]),
                        reduceOp(common.intValue())));
    }

    void locally(Object inBuf, Object inOutBuf, int count) {
        Span result = output(inOutBuf, count);
        try (Arena arena = Arena.ofConfined()) {
            long bytes = count * type.map.bytes;
            Span left = Span.of(arena.allocate(bytes, Long.BYTES), result.type());
            Span right = Span.of(arena.allocate(bytes, Long.BYTES), result.type());
            input(inBuf, count, null, null).copyTo(left);
            result.copyTo(right);
            op.combiner(type).combine(left.segment(), right.segment());
            left.copyTo(result);
        }
    }

    private Operations<?> operations() {
        String label = op.label(type);
        if (label == null) {
            return call.operations();
        }
        return call.waits
                ? call.comm.labelled(label)
                : call.comm.labelled(label).communicator().async();
    }

    private ReduceOp reduceOp(int count) {
        return op.reduceOp(type, op.uf != null && count > 0 && count * type.map.bytes <= MAX_WHOLE_BYTES ? count : 1);
    }

    private Span input(Object sendbuf, int count, @Nullable Object recvbuf, @Nullable Span recv) {
        Memory.checkReducible(sendbuf, count, type.map);
        return sendbuf == recvbuf && recv != null ? recv : call.input(sendbuf, count, type, null);
    }

    private Span output(@Nullable Object recvbuf, int count) {
        Memory.checkReducible(recvbuf, count, type.map);
        return call.output(recvbuf, count, type);
    }

    /** jccl's own way to work in place puts the result elsewhere, and uses up the input. */
    private Span apartFrom(Span send, Object sendbuf, Object recvbuf, int count) {
        Span recv = output(recvbuf, count);
        if (sendbuf != recvbuf
                && send.isContiguous()
                && recv.isContiguous()
                && send.segment().asOverlappingSlice(recv.segment()).isEmpty()) {
            return recv;
        }
        Span result = Call.scratchLike(recv);
        call.afterwards(() -> result.copyTo(recv));
        return result;
    }
}
