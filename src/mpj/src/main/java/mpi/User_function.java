package mpi;

/** The body of a user's {@link Op}. Any thread may call it. */
public abstract class User_function {
    /** Stores {@code invec ∘ inoutvec} in {@code inoutvec}. Both are arrays that hold {@code count} of the datatype from their offsets. */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
            throws MPIException;
}
