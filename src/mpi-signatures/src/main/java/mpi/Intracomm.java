package mpi;

public class Intracomm extends Comm {
    public native Intracomm dup() throws MPIException;

    public native Intracomm createGroup(Group group, int tag) throws MPIException;
}
