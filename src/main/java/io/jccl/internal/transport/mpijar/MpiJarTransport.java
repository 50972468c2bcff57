package io.jccl.internal.transport.mpijar;

import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A transport over a private duplicate of an mpi.jar communicator. */
public record MpiJarTransport(Intracomm comm, int rank, int size, int maxTag) implements Transport {
    /** Collective over {@code original}. */
    public static Transport duplicate(Intracomm original) {
        return MpiCall.get(() -> {
            Intracomm comm = original.dup();
            comm.setErrhandler(MPI.ERRORS_RETURN);
            return new MpiJarTransport(
                    comm, comm.getRank(), comm.getSize(), (Integer) MPI.COMM_WORLD.getAttr(MPI.TAG_UB));
        });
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
    public void close() {
        try {
            comm.free();
        } catch (MPIException failure) {
            throw MpiCall.failed(failure);
        }
    }
}
