package mpi;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
        return Errors.get(() -> indexIn(membersOf(this), Environment.worldRank));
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
        return Errors.get(() -> {
            int[] places = translate(membersOf(from), membersOf(to));
            return IntStream.of(ranks)
                    .map(rank -> rank == MPI.PROC_NULL ? rank : places[from.checked(rank)])
                    .toArray();
        });
    }

    public static int compare(Group first, Group second) throws MPIException {
        return Errors.get(() -> {
            if (Arrays.equals(membersOf(first), membersOf(second))) {
                return MPI.IDENT;
            }
            return first.worldRanks.length == second.worldRanks.length && first.filtered(second, false).length == 0
                    ? MPI.SIMILAR
                    : MPI.UNEQUAL;
        });
    }

    public static Group union(Group first, Group second) throws MPIException {
        return Errors.get(
                () -> new Group(IntStream.concat(IntStream.of(membersOf(first)), IntStream.of(membersOf(second)))
                        .distinct()
                        .toArray()));
    }

    public static Group intersection(Group first, Group second) throws MPIException {
        return Errors.get(
                () -> new Group(Fault.present(first, MPI.ERR_GROUP, "the group").filtered(second, true)));
    }

    public static Group difference(Group first, Group second) throws MPIException {
        return Errors.get(
                () -> new Group(Fault.present(first, MPI.ERR_GROUP, "the group").filtered(second, false)));
    }

    public Group incl(int[] ranks) throws MPIException {
        return Errors.get(() -> {
            int[] members = membersOf(this);
            Fault.unless(IntStream.of(ranks).distinct().count() == ranks.length, MPI.ERR_RANK, "a rank is given twice");
            return new Group(
                    IntStream.of(ranks).map(rank -> members[checked(rank)]).toArray());
        });
    }

    public Group excl(int[] ranks) throws MPIException {
        return difference(this, incl(ranks));
    }

    /** Each range has a first rank, a last one and a stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return incl(
                Errors.get(() -> Stream.of(ranges).flatMapToInt(this::ranksIn).toArray()));
    }

    public Group rangeExcl(int[][] ranges) throws MPIException {
        return difference(this, rangeIncl(ranges));
    }

    static int[] membersOf(@Nullable Group group) {
        if (group == null || group.isNull()) {
            throw new Fault(MPI.ERR_GROUP, "the group is null or has been freed");
        }
        return group.worldRanks;
    }

    /** {@link MPI#UNDEFINED} if it is not there. */
    static int indexIn(int[] members, int rank) {
        for (int i = 0; i < members.length; i++) {
            if (members[i] == rank) {
                return i;
            }
        }
        return MPI.UNDEFINED;
    }

    /** The index of each of {@code members} among {@code others}. */
    static int[] translate(int[] members, int[] others) {
        Map<Integer, Integer> indexes = new HashMap<>();
        for (int rank : others) {
            indexes.put(rank, indexes.size());
        }
        return IntStream.of(members)
                .map(rank -> indexes.getOrDefault(rank, MPI.UNDEFINED))
                .toArray();
    }

    private int[] filtered(Group other, boolean keepsCommon) {
        int[] places = translate(membersOf(this), membersOf(other));
        return IntStream.range(0, places.length)
                .filter(i -> (places[i] >= 0) == keepsCommon)
                .map(i -> worldRanks[i])
                .toArray();
    }

    private IntStream ranksIn(int[] range) {
        int first = checked(Fault.atLeast(range, 3, "a range")[0]);
        int stride = range[2];
        Fault.unless(
                stride != 0 && (long) (range[1] - first) * stride >= 0,
                MPI.ERR_RANK,
                "a range's stride does not lead from its first rank to its last");
        return IntStream.rangeClosed(0, (range[1] - first) / stride).map(step -> checked(first + step * stride));
    }

    private int checked(int rank) {
        if (rank < 0 || rank >= worldRanks.length) {
            throw new Fault(MPI.ERR_RANK, "the rank is " + rank + ", but the group has " + worldRanks.length);
        }
        return rank;
    }
}
