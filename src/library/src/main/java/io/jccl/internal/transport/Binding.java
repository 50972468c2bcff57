package io.jccl.internal.transport;

/** A way to call an MPI library: its life cycle, and transports over it. */
public interface Binding {

    boolean isStarted();

    boolean isFinished();

    /** Starts MPI, asking for this level. {@link ThreadLevel#ONE_THREAD} asks for {@code THREAD_SINGLE}. */
    void start(ThreadLevel wanted);

    ThreadLevel threadLevel();

    boolean isMainThread();

    /** {@code MPI_APPNUM}, or a number that is not positive if it is not set. */
    int appNumber();

    /** A transport over a new duplicate of {@code MPI_COMM_WORLD}. Collective. */
    MpiTransport duplicateWorld();

    /** Ends every rank of the job, whatever the launcher would do about one that fails. */
    void abort(int exitStatus);

    /** Ends MPI, on the thread that started it. It waits for every rank. */
    void finish();

    /** Has {@code MPI_Finalize} run {@code action} first, while MPI still works. Returns false if it cannot. */
    boolean beforeFinish(Runnable action);
}
