package io.jccl.internal.comm;

/** Whatever must know whether the program has communicators open. */
public interface OpenCommunicators {
    /** For ranks that have no MPI to end. It is a class because linking a lambda would slow init. */
    OpenCommunicators UNCOUNTED = new OpenCommunicators() {
        @Override
        public void count(int change) {}
    };

    /** One has been opened (1) or closed (-1). */
    void count(int change);
}
