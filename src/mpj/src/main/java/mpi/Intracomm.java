package mpi;

import static mpi.Buffers.buffer;
import static mpi.Buffers.room;
import static mpi.Datatype.backing;
import static mpi.Datatype.holdsObjects;

import io.jccl.mpicore.Cartesian;
import io.jccl.mpicore.Collectives;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Graph;
import io.jccl.mpicore.Offset;
import io.jccl.mpicore.Reducing;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A communicator within one group. A rank that is left out of a new one gets null. Ranks are never reordered. */
public class Intracomm extends Comm {
    Intracomm(@Nullable CommBacking backing) {
        super(backing);
    }

    /** A colour is 0 or more, or {@link MPI#UNDEFINED} to be left out. */
    public @Nullable Intracomm Split(int colour, int key) throws MPIException {
        return make(Intracomm::new, own -> {
            Fault.unless(
                    colour >= 0 || colour == MPI.UNDEFINED,
                    ErrorClass.ARG,
                    "the colour is negative; give MPI.UNDEFINED to be left out");
            return own.split(colour, key, null);
        });
    }

    public @Nullable Intracomm Create(Group group) throws MPIException {
        return make(Intracomm::new, own -> own.create(Group.membersOf(group)));
    }

    /** {@link #Create}, as the specification spells it. */
    public @Nullable Intracomm Creat(Group group) throws MPIException {
        return Create(group);
    }

    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return make(Cartcomm::new, own -> own.withTopology(Cartesian.of(dims, periods)));
    }

    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return make(Graphcomm::new, own -> own.withTopology(Graph.of(index, edges)));
    }

    public void Barrier() throws MPIException {
        blocking(Collectives::barrier);
    }

    public void Bcast(Object buf, int offset, int count, Datatype datatype, int root) throws MPIException {
        if (holdsObjects(datatype)) {
            ofObjects(call -> call.bcast(new ObjectBuffer(buf, offset, count, datatype), root));
        } else {
            blocking(call -> call.bcast(buffer(buf, offset, count), count, backing(datatype), root));
        }
    }

    public void Gather(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        if (holdsObjects(sendtype)) {
            ofObjects(call -> call.gather(
                    new ObjectBuffer(sendbuf, sendoffset, sendcount, sendtype),
                    ObjectBuffer.even(recvbuf, recvoffset, recvcount, recvtype),
                    root));
        } else {
            blocking(call -> call.gather(
                    buffer(sendbuf, sendoffset, 0),
                    sendcount,
                    backing(sendtype),
                    buffer(recvbuf, recvoffset, 0),
                    recvcount,
                    backing(recvtype),
                    root));
        }
    }

    public void Gatherv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        if (holdsObjects(sendtype)) {
            ofObjects(call -> call.gather(
                    new ObjectBuffer(sendbuf, sendoffset, sendcount, sendtype),
                    ObjectBuffer.placed(recvbuf, recvoffset, recvcounts, rdispls, recvtype),
                    root));
        } else {
            blocking(call -> call.withSpareRoom()
                    .gatherv(
                            buffer(sendbuf, sendoffset, 0),
                            sendcount,
                            backing(sendtype),
                            buffer(recvbuf, recvoffset, 0),
                            recvcounts,
                            rdispls,
                            backing(recvtype),
                            root));
        }
    }

    public void Scatter(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        if (holdsObjects(recvtype)) {
            ofObjects(call -> call.scatter(
                    ObjectBuffer.even(sendbuf, sendoffset, sendcount, sendtype),
                    new ObjectBuffer(recvbuf, recvoffset, recvcount, recvtype),
                    root));
        } else {
            blocking(call -> call.scatter(
                    buffer(sendbuf, sendoffset, 0),
                    sendcount,
                    backing(sendtype),
                    buffer(recvbuf, recvoffset, 0),
                    recvcount,
                    backing(recvtype),
                    root));
        }
    }

    public void Scatterv(
            Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        int room = room(recvbuf, recvoffset, recvcount, recvtype);
        if (holdsObjects(recvtype)) {
            ofObjects(call -> call.scatter(
                    ObjectBuffer.placed(sendbuf, sendoffset, sendcounts, sdispls, sendtype),
                    new ObjectBuffer(recvbuf, recvoffset, room, recvtype),
                    root));
        } else {
            blocking(call -> call.withSpareRoom()
                    .scatterv(
                            buffer(sendbuf, sendoffset, 0),
                            sendcounts,
                            sdispls,
                            backing(sendtype),
                            buffer(recvbuf, recvoffset, 0),
                            room,
                            backing(recvtype),
                            root));
        }
    }

    public void Allgather(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        if (holdsObjects(sendtype)) {
            ofObjects(call -> call.allGather(
                    new ObjectBuffer(sendbuf, sendoffset, sendcount, sendtype),
                    ObjectBuffer.even(recvbuf, recvoffset, recvcount, recvtype)));
        } else {
            blocking(call -> call.allGather(
                    buffer(sendbuf, sendoffset, 0),
                    sendcount,
                    backing(sendtype),
                    buffer(recvbuf, recvoffset, 0),
                    recvcount,
                    backing(recvtype)));
        }
    }

    public void Allgatherv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        if (holdsObjects(sendtype)) {
            ofObjects(call -> call.allGather(
                    new ObjectBuffer(sendbuf, sendoffset, sendcount, sendtype),
                    ObjectBuffer.placed(recvbuf, recvoffset, recvcounts, rdispls, recvtype)));
        } else {
            blocking(call -> call.allGatherv(
                    buffer(sendbuf, sendoffset, 0),
                    sendcount,
                    backing(sendtype),
                    buffer(recvbuf, recvoffset, 0),
                    recvcounts,
                    rdispls,
                    backing(recvtype)));
        }
    }

    public void Alltoall(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        if (holdsObjects(sendtype)) {
            ofObjects(call -> call.allToAll(
                    ObjectBuffer.even(sendbuf, sendoffset, sendcount, sendtype),
                    ObjectBuffer.even(recvbuf, recvoffset, recvcount, recvtype)));
        } else {
            blocking(call -> call.allToAll(
                    buffer(sendbuf, sendoffset, 0),
                    sendcount,
                    backing(sendtype),
                    buffer(recvbuf, recvoffset, 0),
                    recvcount,
                    backing(recvtype)));
        }
    }

    public void Alltoallv(
            Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        if (holdsObjects(sendtype)) {
            ofObjects(call -> call.allToAll(
                    ObjectBuffer.placed(sendbuf, sendoffset, sendcounts, sdispls, sendtype),
                    ObjectBuffer.placed(recvbuf, recvoffset, recvcounts, rdispls, recvtype)));
        } else {
            blocking(call -> call.allToAllv(
                    buffer(sendbuf, sendoffset, 0),
                    sendcounts,
                    sdispls,
                    backing(sendtype),
                    buffer(recvbuf, recvoffset, 0),
                    recvcounts,
                    rdispls,
                    backing(recvtype)));
        }
    }

    public void Reduce(
            Object sendbuf,
            int sendoffset,
            Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root)
            throws MPIException {
        if (holdsObjects(datatype)) {
            ofObjects(call ->
                    call.reduce(new ObjectBuffer(sendbuf, sendoffset, count, datatype), recvbuf, recvoffset, op, root));
        } else {
            blocking(call -> reducing(call, op, datatype)
                    .reduce(Offset.of(sendbuf, sendoffset), Offset.of(recvbuf, recvoffset), count, root));
        }
    }

    public void Allreduce(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype datatype, Op op)
            throws MPIException {
        if (holdsObjects(datatype)) {
            ofObjects(call ->
                    call.allReduce(new ObjectBuffer(sendbuf, sendoffset, count, datatype), recvbuf, recvoffset, op));
        } else {
            blocking(call -> reducing(call, op, datatype)
                    .allReduce(Offset.of(sendbuf, sendoffset), Offset.of(recvbuf, recvoffset), count));
        }
    }

    public void Reduce_scatter(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int[] recvcounts, Datatype datatype, Op op)
            throws MPIException {
        if (holdsObjects(datatype)) {
            ofObjects(call -> call.reduceScatter(sendbuf, sendoffset, recvbuf, recvoffset, recvcounts, datatype, op));
        } else {
            blocking(call -> reducing(call, op, datatype)
                    .reduceScatter(Offset.of(sendbuf, sendoffset), Offset.of(recvbuf, recvoffset), recvcounts));
        }
    }

    public void Scan(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype datatype, Op op)
            throws MPIException {
        if (holdsObjects(datatype)) {
            ofObjects(
                    call -> call.scan(new ObjectBuffer(sendbuf, sendoffset, count, datatype), recvbuf, recvoffset, op));
        } else {
            blocking(call -> reducing(call, op, datatype)
                    .scan(Offset.of(sendbuf, sendoffset), Offset.of(recvbuf, recvoffset), count));
        }
    }

    /** Gives the communicator that the body makes its class. */
    final <C extends Comm> @Nullable C make(
            Function<CommBacking, C> constructor, Function<CommBacking, @Nullable CommBacking> body) {
        CommBacking child = get(body);
        return child == null ? null : constructor.apply(child);
    }

    private void ofObjects(Consumer<ObjectCollectives> body) {
        run(own -> body.accept(new ObjectCollectives(own)));
    }

    private static Reducing reducing(Collectives call, Op op, Datatype type) {
        return call.reducing(Op.on(op, type), backing(type));
    }
}
