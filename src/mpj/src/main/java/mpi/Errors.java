package mpi;

import io.jccl.mpicore.Calls;

/** Runs a call's body, and turns what goes wrong in it into this dialect's exception. */
final class Errors extends Calls<MPIException> {
    static final Errors CALLS = new Errors();

    private Errors() {}

    @Override
    protected MPIException exception(int errorCode, String message) {
        return new MPIException(message);
    }
}
