package mpi;

import io.jccl.mpicore.Outbox;
import io.jccl.mpicore.WrongDialect;

/** The methods of {@code MPI} that only compiled programs reach. The JVM looks for a static method in superclasses too. */
class LinkOnly {
    LinkOnly() {}

    /** MPJ Express's, which differs from the specification's only in what it returns. */
    public static void Buffer_detach() {
        Outbox.detach();
    }

    /** Open MPI's. It would fail to link before anything could say why. */
    @SuppressWarnings("DoNotCallSuggester")
    public static int InitThread(String[] args, int required) {
        throw new NoSuchMethodError("MPI.InitThread: " + WrongDialect.USE_MPI);
    }
}
