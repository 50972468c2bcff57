package mpi;

import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Groups;
import io.jccl.mpicore.Session;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's ranks. */
public final class Group implements Freeable {
    private static final long LIVE = 1;

    /** 0 if it is null. */
    protected long handle;

    private final int[] worldRanks;

    /** The empty group, or for 0 the null one. */
    protected Group(long handle) {
        this.handle = handle;
        this.worldRanks = new int[0];
    }

    Group(int[] worldRanks) {
        this.handle = LIVE;
        this.worldRanks = worldRanks;
    }

    protected static long getEmpty() {
        return LIVE;
    }

    public int getSize() throws MPIException {
        return Errors.get(() -> membersOf(this).length);
    }

    /** {@return the caller's rank in it, or {@link MPI#UNDEFINED}} */
    public int getRank() throws MPIException {
        return Errors.get(() -> orUndefined(Groups.indexIn(membersOf(this), Session.worldRank())));
    }

    @Override
    public void free() throws MPIException {
        Errors.get(() -> membersOf(this));
        handle = equals(MPI.GROUP_EMPTY) ? handle : 0;
    }

    public boolean isNull() {
        return handle == 0;
    }

    public static int[] translateRanks(Group from, int[] ranks, Group to) throws MPIException {
        return Errors.get(() -> Groups.translate(membersOf(from), ranks, membersOf(to), MPI.PROC_NULL, MPI.UNDEFINED));
    }

    public static int compare(Group first, Group second) throws MPIException {
        return Errors.get(
                () -> Groups.compare(membersOf(first), membersOf(second)).ordinal());
    }

    public static Group union(Group first, Group second) throws MPIException {
        return Errors.get(() -> new Group(Groups.union(membersOf(first), membersOf(second))));
    }

    public static Group intersection(Group first, Group second) throws MPIException {
        return Errors.get(() -> new Group(Groups.intersection(membersOf(first), membersOf(second))));
    }

    public static Group difference(Group first, Group second) throws MPIException {
        return Errors.get(() -> new Group(Groups.difference(membersOf(first), membersOf(second))));
    }

    public Group incl(int[] ranks) throws MPIException {
        return Errors.get(() -> new Group(Groups.include(membersOf(this), ranks)));
    }

    public Group excl(int[] ranks) throws MPIException {
        return difference(this, incl(ranks));
    }

    /** Each range has a first rank, a last one and a stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return Errors.get(() -> new Group(Groups.includeRanges(membersOf(this), ranges)));
    }

    public Group rangeExcl(int[][] ranges) throws MPIException {
        return difference(this, rangeIncl(ranges));
    }

    static int[] membersOf(@Nullable Group group) {
        if (group == null || group.isNull()) {
            throw new Fault(ErrorClass.GROUP, "the group is null or has been freed");
        }
        return group.worldRanks;
    }

    static int orUndefined(int rank) {
        return rank == Groups.ABSENT ? MPI.UNDEFINED : rank;
    }
}
