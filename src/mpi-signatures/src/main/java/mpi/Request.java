package mpi;

public class Request {
    public native boolean test() throws MPIException;

    public native void cancel() throws MPIException;

    public native void free() throws MPIException;
}
