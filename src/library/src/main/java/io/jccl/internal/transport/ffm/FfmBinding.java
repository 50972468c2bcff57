package io.jccl.internal.transport.ffm;

import io.jccl.internal.memory.Downcalls;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.MpiTransport;
import io.jccl.internal.transport.ThreadLevel;

/** An MPI library through the foreign function API, with no mpi.jar and no C of ours. */
public record FfmBinding(MpiLibrary library) implements Binding {
    @Override
    public boolean isStarted() {
        return library.query("MPI_Initialized") != 0;
    }

    @Override
    public boolean isFinished() {
        return library.query("MPI_Finalized") != 0;
    }

    @Override
    public void start(ThreadLevel wanted) {
        int level = switch (wanted) {
            case ONE_THREAD -> Abi.THREAD_SINGLE;
            case SERIALIZED -> library.abi().threadSerialized;
            case MULTIPLE -> library.abi().threadMultiple;
        };
        library.query("MPI_Init_thread", 0, 0, level);
    }

    @Override
    public ThreadLevel threadLevel() {
        long level = library.query("MPI_Query_thread");
        if (level == library.abi().threadMultiple) {
            return ThreadLevel.MULTIPLE;
        }
        return level == library.abi().threadSerialized ? ThreadLevel.SERIALIZED : ThreadLevel.ONE_THREAD;
    }

    @Override
    public boolean isMainThread() {
        return library.query("MPI_Is_thread_main") != 0;
    }

    @Override
    public int appNumber() {
        return library.worldAttribute(library.abi().appNumberKey, 0);
    }

    @Override
    public MpiTransport duplicateWorld() {
        long comm = library.query("MPI_Comm_dup", library.handle(Abi.Handle.COMM_WORLD));
        library.check(Downcalls.call(
                library.function("MPI_Comm_set_errhandler"), comm, library.handle(Abi.Handle.ERRORS_RETURN)));
        return new FfmTransport(library, comm);
    }

    @Override
    public void finish() {
        library.check(Downcalls.call(library.function("MPI_Finalize"), 0));
    }

    @Override
    public boolean beforeFinish(Runnable action) {
        FinalizeCallback.add(library, action);
        return true;
    }

    @Override
    public void abort(int exitStatus) {
        library.check(Downcalls.call(library.function("MPI_Abort"), library.handle(Abi.Handle.COMM_WORLD), exitStatus));
    }
}
