package io.jccl.internal.transport.mpijar;

import static io.jccl.internal.transport.mpijar.MpiJarTransport.failed;
import static java.util.Objects.requireNonNull;

import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.transport.CollNet;
import java.nio.ByteBuffer;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/** mpi.jar's {@code iAllReduce} on a communicator of its own. */
final class MpiJarCollNet implements CollNet {
    private final Intracomm comm;
    private @Nullable Request active;

    MpiJarCollNet(Intracomm parent, int[] ranks, int tag) throws MPIException {
        Group everyone = parent.getGroup();
        Group group = everyone.incl(ranks);
        comm = parent.createGroup(group, tag);
        comm.setErrhandler(MPI.ERRORS_RETURN);
        group.free();
        everyone.free();
    }

    @Override
    public void start(long address, int count, Element element, Op op) {
        ByteBuffer view =
                RawMemory.ALL.asSlice(address, (long) count * element.bytes).asByteBuffer();
        try {
            active = comm.iAllReduce(view, count, datatypeOf(element), opOf(op));
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public boolean test() {
        try {
            active = requireNonNull(active).test() ? null : active;
            return active == null;
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public void close() {
        try {
            if (active == null) {
                comm.free();
            }
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    private static Datatype datatypeOf(Element element) {
        return switch (element) {
            case INT32 -> MPI.INT;
            case INT64 -> MPI.LONG;
            case FLOAT32 -> MPI.FLOAT;
            case FLOAT64 -> MPI.DOUBLE;
        };
    }

    private static mpi.Op opOf(Op op) {
        return switch (op) {
            case SUM -> MPI.SUM;
            case PROD -> MPI.PROD;
            case MIN -> MPI.MIN;
            case MAX -> MPI.MAX;
            case AND -> MPI.BAND;
            case OR -> MPI.BOR;
            case XOR -> MPI.BXOR;
        };
    }
}
