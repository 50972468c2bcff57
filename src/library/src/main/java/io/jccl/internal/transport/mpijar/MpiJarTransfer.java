package io.jccl.internal.transport.mpijar;

import static io.jccl.internal.transport.mpijar.MpiJarTransport.failed;

import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.transport.Transfer;
import java.nio.ByteBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/**
 * A transfer by mpi.jar. Each non-blocking call costs a buffer and a request object, so a transfer that keeps using
 * the same memory becomes a persistent request.
 */
final class MpiJarTransfer implements Transfer {
    /**
     * Shorter sends are never persistent: Open MPI completes a short message inside {@code Isend}, but not inside
     * {@code Start}.
     */
    private static final int MIN_PERSISTENT_SEND_BYTES = 512;

    private final Intracomm comm;
    private final boolean sends;
    private final int peer;
    private final int tag;

    private @Nullable ByteBuffer view;
    private long viewAddress;
    private int lastBytes;
    private @Nullable Prequest persistent;
    private @Nullable Request active;

    MpiJarTransfer(Intracomm comm, boolean sends, int peer, int tag) {
        this.comm = comm;
        this.sends = sends;
        this.peer = peer;
        this.tag = tag;
    }

    @Override
    public void start(long address, int bytes) {
        try {
            if (!pointAt(address, bytes) || (sends && bytes < MIN_PERSISTENT_SEND_BYTES)) {
                active = sends
                        ? comm.iSend(view, bytes, MPI.BYTE, peer, tag)
                        : comm.iRecv(view, bytes, MPI.BYTE, peer, tag);
                return;
            }
            if (persistent == null) {
                persistent = sends
                        ? comm.sendInit(view, bytes, MPI.BYTE, peer, tag)
                        : comm.recvInit(view, bytes, MPI.BYTE, peer, tag);
            }
            persistent.start();
            active = persistent;
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public void startSynchronous(long address, int bytes) {
        try {
            pointAt(address, bytes);
            active = comm.isSend(view, bytes, MPI.BYTE, peer, tag);
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public boolean test() {
        try {
            if (active != null && active.test()) {
                active = null;
            }
            return active == null;
        } catch (MPIException failure) {
            // MPI may have freed the request, and mpi.jar keeps the stale handle.
            active = null;
            persistent = null;
            throw failed(failure);
        }
    }

    @Override
    public void cancel() {
        try {
            if (active != null) {
                active.cancel();
            }
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public void close() {
        try {
            if (active != null && !active.equals(persistent)) {
                active.free();
            }
            active = null;
            dropPersistent();
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    /**
     * Points {@link #view} at the bytes, and returns whether the last transfer used the same ones. Each address needs
     * its own view, as mpi.jar ignores a buffer's position.
     */
    private boolean pointAt(long address, int bytes) throws MPIException {
        if (address == viewAddress && bytes == lastBytes && view != null) {
            return true;
        }
        dropPersistent();
        if (view == null || address != viewAddress || bytes > view.capacity()) {
            view = RawMemory.ALL.asSlice(address, bytes).asByteBuffer();
        }
        viewAddress = address;
        lastBytes = bytes;
        return false;
    }

    private void dropPersistent() throws MPIException {
        if (persistent != null) {
            persistent.free();
            persistent = null;
        }
    }
}
