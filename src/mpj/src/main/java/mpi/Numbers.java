package mpi;

import io.jccl.api.Communicator;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Groups;

/** Converts between this dialect's constants and those of jccl and the shared core. */
final class Numbers {
    static final int UNDEFINED = Groups.ABSENT;
    static final int ANY = -2;
    static final int PROC_NULL = -3;

    private Numbers() {}

    static int peerForJccl(int rank) {
        if (rank >= 0) {
            return rank;
        } else if (rank != ANY && rank != PROC_NULL) {
            throw new Fault(ErrorClass.RANK, "the rank is " + rank + "; give 0 or more, or MPI.PROC_NULL");
        }
        return rank == ANY ? Communicator.ANY_SOURCE : Communicator.NO_RANK;
    }

    static int destinationForJccl(int rank) {
        Fault.unless(rank != ANY, ErrorClass.RANK, "the destination is MPI.ANY_SOURCE, which only a receive may name");
        return peerForJccl(rank);
    }

    static int receiveTagForJccl(int tag) {
        if (tag == ANY) {
            return Communicator.ANY_TAG;
        }
        Fault.tag(tag);
        return tag;
    }

    static int peerOfJccl(int rank) {
        return rank >= 0 ? rank : rank == Communicator.NO_RANK ? PROC_NULL : ANY;
    }

    static int of(Groups.Likeness likeness) {
        return switch (likeness) {
            case IDENT -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    /** A count is undefined if it is negative or too large. */
    static int ofCount(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? UNDEFINED : (int) count;
    }
}
