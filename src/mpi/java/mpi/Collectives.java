package mpi;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The collectives that move data, as jccl's. A rank's data travels as the type that it sends, or for a scatter receives. */
final class Collectives extends Call {
    private Collectives(CommState comm, boolean waits) {
        super(comm, waits);
    }

    /** Makes a call of any kind, and gives what goes wrong to the communicator's error handler. */
    static Collectives run(Comm comm, boolean waits, Consumer<Collectives> body) throws MPIException {
        Collectives call = new Collectives(Errors.stateOf(comm), waits);
        try {
            try {
                body.accept(call);
            } catch (IllegalArgumentException mayOverlap) {
                // Nothing has been sent. Looking for overlap beforehand would cost every call.
                call.copiesInput = true;
                call.afterwards = null;
                body.accept(call);
            }
            if (waits && call.afterwards != null) {
                call.afterwards.run();
            }
            return call;
        } catch (Fault
                | JcclException
                | IllegalArgumentException
                | IllegalStateException
                | ArithmeticException thrown) {
            throw Errors.handle(call.comm.handler, thrown);
        }
    }

    Messages messages() {
        return new Messages(this);
    }

    Neighbours neighbours() {
        return new Neighbours(this, comm.topology(Topology.class));
    }

    Reducing reducing(Op op, Datatype type) {
        return new Reducing(this, Fault.present(op, MPI.ERR_OP, "the op"), Datatype.usable(type));
    }

    void barrier() {
        track(operations().barrier());
    }

    void bcast(Object buf, int count, Datatype type, int root) {
        track(operations()
                .broadcast(
                        bytesIfEmpty(comm.isRoot(root) ? input(buf, count, type, null) : output(buf, count, type)),
                        root));
    }

    void gather(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        boolean isRoot = comm.isRoot(root);
        Span send = bytesIfEmpty(input(sendbuf, sendcount, sendtype, isRoot ? recvbuf : null));
        track(operations().gather(send, isRoot ? like(allOf(recvbuf, recvcount, recvtype), send.type()) : null, root));
    }

    void gatherInPlace(Object buf, int count, Datatype type, int root) {
        Span all = comm.isRoot(root) ? allOf(buf, count, type) : null;
        track(operations()
                .gather(all == null ? bytesIfEmpty(input(buf, count, type, null)) : ownBlock(all), all, root));
    }

    void gatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            @Nullable Datatype recvtype,
            int root) {
        boolean isRoot = comm.isRoot(root);
        Span send = input(sendbuf, sendcount, sendtype, isRoot ? recvbuf : null);
        Placed all = isRoot ? outputs(recvbuf, counts, displs, recvtype, send.type()) : null;
        track(operations().gatherV(send, all == null ? null : all.span(), all == null ? null : all.blocks(), root));
    }

    void gathervInPlace(Object buf, int[] counts, int[] displs, Datatype type, int root) {
        Fault.unless(comm.isRoot(root), MPI.ERR_ARG, "this form of gatherv is for the root; the others pass a count");
        Placed all = outputs(buf, counts, displs, type, Datatype.mapOf(type).type);
        track(operations().gatherV(ownBlock(all), all.span(), all.blocks(), root));
    }

    void scatter(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        Span recv = bytesIfEmpty(output(recvbuf, recvcount, recvtype));
        track(operations()
                .scatter(
                        comm.isRoot(root)
                                ? like(input(sendbuf, total(sendcount, ranks()), sendtype, recvbuf), recv.type())
                                : null,
                        recv,
                        root));
    }

    void scatterInPlace(Object buf, int count, Datatype type, int root) {
        Span all = comm.isRoot(root) ? bytesIfEmpty(input(buf, total(count, ranks()), type, null)) : null;
        track(operations().scatter(all, all == null ? bytesIfEmpty(output(buf, count, type)) : ownBlock(all), root));
    }

    void scatterv(
            @Nullable Object sendbuf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            @Nullable Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        Span recv = output(recvbuf, recvcount, recvtype);
        Placed all = comm.isRoot(root) ? inputs(sendbuf, counts, displs, sendtype, recv.type(), recvbuf) : null;
        track(operations().scatterV(all == null ? null : all.span(), all == null ? null : all.blocks(), recv, root));
    }

    void scattervInPlace(Object buf, int[] counts, int[] displs, Datatype type, int root) {
        Fault.unless(comm.isRoot(root), MPI.ERR_ARG, "this form of scatterv is for the root; the others pass a count");
        Placed all = inputs(buf, counts, displs, type, Datatype.mapOf(type).type, null);
        track(operations().scatterV(all.span(), all.blocks(), ownBlock(all), root));
    }

    void allGather(Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype) {
        Span send = bytesIfEmpty(input(sendbuf, sendcount, sendtype, recvbuf));
        track(operations().allGather(send, like(allOf(recvbuf, recvcount, recvtype), send.type())));
    }

    void allGatherInPlace(Object buf, int count, Datatype type) {
        Span all = allOf(buf, count, type);
        track(operations().allGather(ownBlock(all), all));
    }

    void allGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] counts,
            int[] displs,
            Datatype recvtype) {
        Span send = input(sendbuf, sendcount, sendtype, recvbuf);
        Placed all = outputs(
                recvbuf, counts, displs, recvtype, send.count() == 0 ? Datatype.mapOf(recvtype).type : send.type());
        track(operations().allGatherV(like(send, all.span().type()), all.span(), all.blocks()));
    }

    void allGathervInPlace(Object buf, int[] counts, int[] displs, Datatype type) {
        Placed all = outputs(buf, counts, displs, type, Datatype.mapOf(type).type);
        track(operations().allGatherV(ownBlock(all), all.span(), all.blocks()));
    }

    void allToAll(Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype) {
        Span send = bytesIfEmpty(input(sendbuf, total(sendcount, ranks()), sendtype, recvbuf));
        track(operations().allToAll(send, like(allOf(recvbuf, recvcount, recvtype), send.type())));
    }

    void allToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype) {
        DataType unit = Datatype.mapOf(sendtype).type;
        allToAllv(
                inputs(sendbuf, sendcounts, sdispls, sendtype, unit, recvbuf),
                outputs(recvbuf, recvcounts, rdispls, recvtype, unit));
    }

    void allToAllw(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes) {
        Placed sent = bytesFor(sendbuf, sendcounts, sdispls, sendtypes);
        allToAllv(
                new Placed(apart(sent.span(), sendbuf, recvbuf), sent.blocks()),
                bytesFor(recvbuf, recvcounts, rdispls, recvtypes));
    }

    private void allToAllv(Placed sent, Placed received) {
        track(operations().allToAllV(sent.span(), sent.blocks(), received.span(), received.blocks()));
    }

    private Placed bytesFor(Object buffer, int[] counts, int[] displs, Datatype[] types) {
        Fault.atLeast(counts, ranks(), "the array of counts");
        Fault.atLeast(displs, ranks(), "the array of displacements");
        Fault.unless(types != null && types.length >= ranks(), MPI.ERR_ARG, "each rank needs a datatype");
        List<Span> blocks = IntStream.range(0, ranks())
                .mapToObj(rank -> Views.at(
                                counts[rank] == 0 ? TypeMap.BYTE : Datatype.usable(types[rank]).map,
                                buffer,
                                displs[rank],
                                counts[rank])
                        .as(DataType.UINT8))
                .toList();
        return new Placed(
                Span.concat(blocks),
                Blocks.packed(blocks.stream().mapToLong(Span::count).toArray()));
    }

    private Span allOf(Object buffer, int blockCount, Datatype type) {
        return bytesIfEmpty(output(buffer, total(blockCount, ranks()), type));
    }

    private Span ownBlock(Span all) {
        return all.slice(all.count() / ranks() * comm.rank, all.count() / ranks());
    }

    private Span ownBlock(Placed all) {
        return all.span().block(all.blocks(), comm.rank);
    }

    private int ranks() {
        return comm.worldRanks.length;
    }
}
