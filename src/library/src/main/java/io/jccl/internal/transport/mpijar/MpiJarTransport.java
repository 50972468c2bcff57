package io.jccl.internal.transport.mpijar;

import io.jccl.api.JcclException;
import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.MpiTransport;
import io.jccl.internal.transport.Transfer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A transport over a private duplicate of an mpi.jar communicator. */
public record MpiJarTransport(Intracomm comm, int rank, int size, int maxTag) implements MpiTransport {
    /** Duplicates {@code original}. Every rank of it must call this. */
    public static MpiTransport duplicate(Intracomm original) {
        try {
            Intracomm comm = original.dup();
            comm.setErrhandler(MPI.ERRORS_RETURN);
            return new MpiJarTransport(
                    comm, comm.getRank(), comm.getSize(), (Integer) MPI.COMM_WORLD.getAttr(MPI.TAG_UB));
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    // mpi.jar has no accessor for the handle, so it is read by reflection.
    @Override
    public long communicatorHandle() {
        try {
            java.lang.reflect.Field handle = mpi.Comm.class.getDeclaredField("handle");
            handle.setAccessible(true);
            return handle.getLong(comm);
        } catch (ReflectiveOperationException changed) {
            throw new JcclException(
                    "this mpi.jar hides its communicators from binding=ffm; use binding=mpijar", changed);
        }
    }

    @Override
    public Transfer sender(int peer, int tag) {
        return new MpiJarTransfer(comm, true, peer, tag);
    }

    @Override
    public Transfer receiver(int peerOrAny, int tag) {
        return new MpiJarTransfer(comm, false, peerOrAny == ANY_PEER ? MPI.ANY_SOURCE : peerOrAny, tag);
    }

    @Override
    public CollNet collNet(int[] ranks, int tag) {
        try {
            return new MpiJarCollNet(comm, ranks, tag);
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public void close() {
        try {
            comm.free();
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    static JcclException failed(MPIException failure) {
        return new JcclException("MPI reported an error: " + failure.getMessage(), failure);
    }
}
