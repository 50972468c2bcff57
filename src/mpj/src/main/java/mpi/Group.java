package mpi;

import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Groups;
import io.jccl.mpicore.Session;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's ranks. */
public class Group {
    /** Null for {@link MPI#GROUP_NULL}. */
    private final int @Nullable [] worldRanks;

    Group(int @Nullable [] worldRanks) {
        this.worldRanks = worldRanks;
    }

    public int Size() throws MPIException {
        return Errors.CALLS.local(() -> membersOf(this).length);
    }

    /** {@return the caller's rank in it, or {@link MPI#UNDEFINED}} */
    public int Rank() throws MPIException {
        return Errors.CALLS.local(() -> Groups.indexIn(membersOf(this), Session.worldRank()));
    }

    public static int[] Translate_ranks(Group from, int[] ranks, Group to) throws MPIException {
        return Errors.CALLS.local(
                () -> Groups.translate(membersOf(from), ranks, membersOf(to), MPI.PROC_NULL, MPI.UNDEFINED));
    }

    public static int Compare(Group first, Group second) throws MPIException {
        return Errors.CALLS.local(() -> Numbers.of(Groups.compare(membersOf(first), membersOf(second))));
    }

    public static Group Union(Group first, Group second) throws MPIException {
        return of(() -> Groups.union(membersOf(first), membersOf(second)));
    }

    public static Group Intersection(Group first, Group second) throws MPIException {
        return of(() -> Groups.intersection(membersOf(first), membersOf(second)));
    }

    public static Group Difference(Group first, Group second) throws MPIException {
        return of(() -> Groups.difference(membersOf(first), membersOf(second)));
    }

    public Group Incl(int[] ranks) throws MPIException {
        return of(() -> Groups.include(membersOf(this), ranks));
    }

    public Group Excl(int[] ranks) throws MPIException {
        return Difference(this, Incl(ranks));
    }

    /** Each range has a first rank, a last one and a stride. */
    public Group Range_incl(int[][] ranges) throws MPIException {
        return of(() -> Groups.includeRanges(membersOf(this), ranges));
    }

    public Group Range_excl(int[][] ranges) throws MPIException {
        return Difference(this, Range_incl(ranges));
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** The same as {@link #free}. */
    // The specification has it, and programs call it. The JVM ignores an empty one.
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    static int[] membersOf(@Nullable Group group) {
        return Fault.present(group == null ? null : group.worldRanks, ErrorClass.GROUP, "the group");
    }

    private static Group of(Supplier<int[]> members) {
        return new Group(Errors.CALLS.local(members));
    }
}
