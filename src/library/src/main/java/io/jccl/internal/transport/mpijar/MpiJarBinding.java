package io.jccl.internal.transport.mpijar;

import static io.jccl.internal.transport.mpijar.MpiJarTransport.failed;
import static java.util.Objects.requireNonNull;

import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.MpiTransport;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.ffm.FfmBinding;
import io.jccl.internal.transport.ffm.MpiLibrary;
import mpi.MPI;
import mpi.MPIException;

/** Open MPI through its Java bindings. Loaded by name, as mpi.jar may be absent. */
public final class MpiJarBinding implements Binding {
    /** Fails with a {@link LinkageError} if mpi.jar or its native library is missing. */
    public MpiJarBinding() {
        requireNonNull(MPI.BYTE);
    }

    @Override
    public boolean isStarted() {
        try {
            return MPI.isInitialized();
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public boolean isFinished() {
        try {
            return MPI.isFinalized();
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public void start(ThreadLevel wanted) {
        int level = switch (wanted) {
            case ONE_THREAD -> MPI.THREAD_SINGLE;
            case SERIALIZED -> MPI.THREAD_SERIALIZED;
            case MULTIPLE -> MPI.THREAD_MULTIPLE;
        };
        try {
            MPI.InitThread(new String[0], level);
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public ThreadLevel threadLevel() {
        try {
            int level = MPI.queryThread();
            if (level == MPI.THREAD_MULTIPLE) {
                return ThreadLevel.MULTIPLE;
            }
            return level == MPI.THREAD_SERIALIZED ? ThreadLevel.SERIALIZED : ThreadLevel.ONE_THREAD;
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public boolean isMainThread() {
        try {
            return MPI.isThreadMain();
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public int appNumber() {
        try {
            return MPI.COMM_WORLD.getAttr(MPI.APPNUM) instanceof Integer number ? number : 0;
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    @Override
    public MpiTransport duplicateWorld() {
        return MpiJarTransport.duplicate(MPI.COMM_WORLD);
    }

    @Override
    public void finish() {
        try {
            MPI.Finalize();
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    // mpi.jar has no attribute callbacks, so this goes through the foreign function API. mpi.jar has loaded libmpi
    // already, so the loader finds the same library by name.
    @Override
    public boolean beforeFinish(Runnable action) {
        MpiLibrary library = MpiLibrary.load("libmpi.so.40");
        FfmBinding direct = library == null ? null : new FfmBinding(library);
        return direct != null && direct.isStarted() && direct.beforeFinish(action);
    }

    @Override
    public void abort(int exitStatus) {
        try {
            MPI.COMM_WORLD.abort(exitStatus);
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }
}
