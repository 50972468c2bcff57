package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link Comm}: jccl's communicator, and all that MPI keeps with one. */
final class CommBacking {
    private static final AtomicLong HANDLES = new AtomicLong(Comm.WORLD);

    final long handle;
    final int[] worldRanks;
    final int rank;
    final Attributes attributes = new Attributes();
    final Map<String, String> hints = Collections.synchronizedMap(new LinkedHashMap<>());
    final @Nullable ProcessTopology topology;
    volatile Errhandler handler;
    volatile String name = "";

    /** The request of the {@code iDup} that made it. */
    @Nullable
    Request making;

    /**
     * Creates jccl's communicators. The first carries the program's calls. With a topology there is a second, so that
     * the messages of neighbour collectives cannot match the program's receives.
     */
    private final Supplier<List<Communicator>> maker;

    private volatile @Nullable BlockingOperations blocking;
    private volatile List<Communicator> made = List.of();
    private final Map<String, BlockingOperations> byLabel = new ConcurrentHashMap<>();

    /** Whether the program has been told of a failure that jccl reported on it. */
    volatile boolean hasReportedFailure;

    /**
     * A reference count: one for the program's handle, and one for each unfinished request or claimed message. At zero
     * the communicator starts to close.
     */
    private final AtomicInteger users = new AtomicInteger(1);

    private volatile boolean freed;

    final Background background = new Background();

    private CommBacking(
            long handle,
            int[] worldRanks,
            Errhandler handler,
            @Nullable ProcessTopology topology,
            Supplier<List<Communicator>> maker) {
        this.handle = handle;
        this.worldRanks = worldRanks;
        this.rank = Group.indexIn(worldRanks, Environment.worldRank);
        this.handler = handler;
        this.topology = topology;
        this.maker = maker;
        Environment.OPEN.put(handle, this);
    }

    static CommBacking predefined(long handle, String name, int[] worldRanks, Supplier<Communicator> maker) {
        CommBacking state = new CommBacking(handle, worldRanks, MPI.ERRORS_ARE_FATAL, null, () -> List.of(maker.get()));
        state.name = name;
        return state;
    }

    Communicator communicator() {
        return blocking().communicator();
    }

    BlockingOperations blocking() {
        BlockingOperations known = blocking;
        return known != null ? known : make();
    }

    /**
     * The operations under a label. Ops that run as combiners use this: jccl cannot detect that ranks passed different
     * combiners, but it does compare labels.
     */
    BlockingOperations labelled(String label) {
        return byLabel.computeIfAbsent(
                label, _ -> new BlockingOperations(communicator().named(label)));
    }

    Communicator neighbourhood() {
        blocking();
        return made.getLast();
    }

    <T extends ProcessTopology> T topology(Class<T> kind) {
        Fault.unless(
                kind.isInstance(topology),
                MPI.ERR_TOPOLOGY,
                "the communicator does not have the topology that this call needs");
        return kind.cast(requireNonNull(topology));
    }

    int checkedRank(int peer) {
        if (peer < 0 || peer >= worldRanks.length) {
            throw new Fault(MPI.ERR_RANK, "the rank is " + peer + "; give one from 0 to " + (worldRanks.length - 1));
        }
        return peer;
    }

    Communicator checkedDestination(int peer, int tag) {
        Fault.tag(tag);
        if (peer != MPI.PROC_NULL) {
            checkedRank(peer);
        }
        return communicator();
    }

    Communicator checkedSource(int peer, int tag) {
        return checkedDestination(peer == MPI.ANY_SOURCE ? 0 : peer, tag == MPI.ANY_TAG ? 0 : tag);
    }

    boolean isRoot(int root) {
        if (root < 0 || root >= worldRanks.length) {
            throw new Fault(MPI.ERR_ROOT, "the root is " + root + "; give a rank from 0 to " + (worldRanks.length - 1));
        }
        return root == rank;
    }

    int[] ranksOf(Group group) {
        int[] ranks = Group.translate(Group.membersOf(group), worldRanks);
        Fault.unless(
                IntStream.of(ranks).allMatch(own -> own >= 0),
                MPI.ERR_GROUP,
                "the group has ranks that the communicator has not");
        return ranks;
    }

    /** The rank that this process would have under the topology, or {@link MPI#UNDEFINED} if it would be left out. */
    int placeIn(ProcessTopology wanted) {
        Fault.unless(
                wanted.ranks() <= worldRanks.length,
                MPI.ERR_ARG,
                "the topology has more nodes than the communicator has ranks");
        return rank < wanted.ranks() ? rank : MPI.UNDEFINED;
    }

    CommBacking duplicate() {
        List<Communicator> copies = withNeighbourhood(communicator().duplicate(), topology);
        return copyWith(() -> copies).ready();
    }

    CommBacking startDuplicate() {
        CompletableFuture<List<Communicator>> copies =
                background.onDuplicate(communicator(), copy -> withNeighbourhood(copy, topology));
        CommBacking copy = copyWith(() -> Background.result(copies));
        Translation call = new Translation(this, false);
        Background.track(call, copies);
        copy.making = new Request(call);
        return copy;
    }

    // The rest return the new communicator's handle, which is 0 for a rank that is left out.

    long split(int colour, int key, @Nullable ProcessTopology childTopology) {
        return adopt(communicator().split(colour, key), childTopology);
    }

    long splitByHost(boolean joins, int key) {
        try (Communicator host = communicator().splitByHost()) {
            return adopt(host.split(joins ? 0 : -1, key), null);
        }
    }

    long subset(int[] ranks, int tag) {
        Fault.tag(tag);
        return Group.indexIn(ranks, rank) < 0 ? 0 : adopt(communicator().subset(ranks, tag), null);
    }

    long withTopology(ProcessTopology wanted) {
        return split(placeIn(wanted) == MPI.UNDEFINED ? -1 : 0, 0, wanted);
    }

    /** Gives up the program's own handle. */
    void free() {
        freed = true;
        release();
    }

    void retain() {
        users.incrementAndGet();
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            Closing.start(this);
        }
    }

    /** Whether a request or a claimed message is left on it, beside the program's own handle. */
    boolean isInUse() {
        return users.get() > (freed ? 0 : 1);
    }

    /** jccl's communicators behind it; none if they have not been made. */
    List<Communicator> made() {
        return made;
    }

    private BlockingOperations make() {
        // The maker may wait for another thread, so it must not run under this object's own lock.
        synchronized (byLabel) {
            if (blocking == null) {
                made = maker.get();
                blocking = new BlockingOperations(made.getFirst());
            }
            return requireNonNull(blocking);
        }
    }

    private CommBacking ready() {
        blocking();
        return this;
    }

    private CommBacking copyWith(Supplier<List<Communicator>> copies) {
        CommBacking copy = new CommBacking(newHandle(), worldRanks, handler, topology, copies);
        copy.attributes.copy(attributes);
        copy.hints.putAll(hints);
        return copy;
    }

    private long adopt(@Nullable Communicator child, @Nullable ProcessTopology childTopology) {
        if (child == null) {
            return 0;
        }
        int[] members = new int[child.size()];
        child.allGather(Span.of(new int[] {Environment.worldRank}), Span.of(members));
        List<Communicator> both = withNeighbourhood(child, childTopology);
        return new CommBacking(newHandle(), members, handler, childTopology, () -> both).ready().handle;
    }

    private static List<Communicator> withNeighbourhood(Communicator own, @Nullable ProcessTopology topology) {
        return topology == null ? List.of(own) : List.of(own, own.duplicate());
    }

    /** Closes the communicators that all ranks have freed first, so that their tags and memory can be reused. */
    private static long newHandle() {
        Closing.closeFinished();
        return HANDLES.incrementAndGet();
    }
}
