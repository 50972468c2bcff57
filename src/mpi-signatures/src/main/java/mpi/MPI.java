package mpi;

@SuppressWarnings("NullAway.Init") // The real class sets the fields.
public final class MPI {
    public static int ANY_SOURCE;
    public static int APPNUM;
    public static int TAG_UB;
    public static int THREAD_SINGLE;
    public static int THREAD_SERIALIZED;
    public static int THREAD_MULTIPLE;
    public static Intracomm COMM_WORLD;
    public static Errhandler ERRORS_RETURN;
    public static Datatype BYTE;
    public static Datatype INT;
    public static Datatype LONG;
    public static Datatype FLOAT;
    public static Datatype DOUBLE;
    public static Op SUM;
    public static Op PROD;
    public static Op MIN;
    public static Op MAX;
    public static Op BAND;
    public static Op BOR;
    public static Op BXOR;

    public static native int InitThread(String[] arguments, int level) throws MPIException;

    public static native void Finalize() throws MPIException;

    public static native boolean isInitialized() throws MPIException;

    public static native boolean isFinalized() throws MPIException;

    public static native boolean isThreadMain() throws MPIException;

    public static native int queryThread() throws MPIException;
}
