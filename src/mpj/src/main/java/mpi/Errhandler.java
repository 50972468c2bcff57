package mpi;

import io.jccl.mpicore.ErrorPolicy;

/** What a communicator does about an error: {@link MPI#ERRORS_RETURN} throws, and {@link MPI#ERRORS_ARE_FATAL} ends the job. */
public class Errhandler {
    final ErrorPolicy policy;

    Errhandler(ErrorPolicy policy) {
        this.policy = policy;
    }
}
