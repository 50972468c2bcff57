package mpi;

public final class Prequest extends Request {
    public native void start() throws MPIException;
}
