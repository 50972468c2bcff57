package mpi;

import io.jccl.api.Codec;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.Fault;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The collectives on objects, as jccl's on byte arrays whose lengths the receivers need not know. In a broadcast, gather or scatter, a
 * receiver may have room to spare.
 */
record ObjectCollectives(CommBacking comm) {
    void bcast(ObjectBuffer objects, int root) {
        boolean isRoot = comm.isRoot(root);
        byte[] block = comm.communicator().broadcastBytes(isRoot ? objects.serialize() : null, root);
        if (!isRoot) {
            objects.store(block);
        }
    }

    void gather(ObjectBuffer send, IntFunction<ObjectBuffer> recv, int root) {
        List<ObjectBuffer> blocks = comm.isRoot(root) ? all(recv) : List.of();
        byte[][] gathered = comm.communicator().gatherBytes(send.serialize(), root);
        for (int rank = 0; gathered != null && rank < gathered.length; rank++) {
            blocks.get(rank).store(gathered[rank]);
        }
    }

    void scatter(IntFunction<ObjectBuffer> send, ObjectBuffer recv, int root) {
        List<byte[]> blocks = comm.isRoot(root) ? List.of(serialized(send)) : null;
        recv.store(comm.communicator().values(Codec.BYTES).scatter(blocks, root));
    }

    void allGather(ObjectBuffer send, IntFunction<ObjectBuffer> recv) {
        fill(all(recv), comm.communicator().allGatherBytes(send.serialize()));
    }

    void allToAll(IntFunction<ObjectBuffer> send, IntFunction<ObjectBuffer> recv) {
        fill(all(recv), comm.communicator().allToAllBytes(serialized(send)));
    }

    void reduce(ObjectBuffer send, @Nullable Object recvbuf, int recvoffset, Op op, int root) {
        ObjectBuffer recv = comm.isRoot(root) ? new ObjectBuffer(recvbuf, recvoffset, send.count, send.type) : null;
        byte[] result = combined(send, op, "reduce to rank " + root);
        if (recv != null) {
            recv.fill(result);
        }
    }

    void allReduce(ObjectBuffer send, Object recvbuf, int recvoffset, Op op) {
        new ObjectBuffer(recvbuf, recvoffset, send.count, send.type).fill(combined(send, op, "allReduce"));
    }

    void reduceScatter(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int[] counts, Datatype type, Op op) {
        int ranks = comm.worldRanks.length;
        Fault.atLeast(counts, ranks, "the array of counts");
        int total = IntStream.of(counts).limit(ranks).map(Fault::count).reduce(0, Math::addExact);
        ObjectBuffer recv = new ObjectBuffer(recvbuf, recvoffset, counts[comm.rank], type);
        @Nullable
        Object[] result = Serialization.read(combined(
                new ObjectBuffer(sendbuf, sendoffset, total, type),
                op,
                "reduceScatter " + Arrays.toString(Arrays.copyOf(counts, ranks))));
        int first = IntStream.of(counts).limit(comm.rank).sum() * type.Size();
        recv.fill(Arrays.copyOfRange(result, first, first + recv.length()));
    }

    void scan(ObjectBuffer send, Object recvbuf, int recvoffset, Op op) {
        User_function function = Op.functionOnObjects(op);
        ObjectBuffer recv = new ObjectBuffer(recvbuf, recvoffset, send.count, send.type);
        byte[][] blocks = comm.communicator().named("scan of objects").allGatherBytes(send.serialize());
        byte[] result = blocks[0];
        for (int rank = 1; rank <= comm.rank; rank++) {
            result = send.combine(function, result, blocks[rank]);
        }
        recv.fill(result);
    }

    /** Every rank gets the result. Ranks that disagree on the name get a mismatch. */
    private byte[] combined(ObjectBuffer send, Op op, String name) {
        User_function function = Op.functionOnObjects(op);
        return comm.communicator()
                .named(name + " of objects")
                .values(Codec.BYTES)
                .allReduce(send.serialize(), (left, right) -> send.combine(function, left, right));
    }

    private List<ObjectBuffer> all(IntFunction<ObjectBuffer> blocks) {
        return IntStream.range(0, comm.worldRanks.length).mapToObj(blocks).toList();
    }

    private byte[][] serialized(IntFunction<ObjectBuffer> blocks) {
        return all(blocks).stream().map(ObjectBuffer::serialize).toArray(byte[][]::new);
    }

    private static void fill(List<ObjectBuffer> buffers, byte[][] blocks) {
        for (int rank = 0; rank < blocks.length; rank++) {
            buffers.get(rank).fill(blocks[rank]);
        }
    }
}
