package mpi;

/** One of MPI's objects, which is null once it has been freed. */
public interface Freeable {
    void free() throws MPIException;
}
