package io.jccl.mpicore;

/** MPI's predefined error handlers. All but {@link #RETURN} end the job. */
public enum ErrorPolicy {
    FATAL,
    RETURN,
    ABORT
}
