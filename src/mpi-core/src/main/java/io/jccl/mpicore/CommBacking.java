package io.jccl.mpicore;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import io.jccl.api.Status;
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

/**
 * What stands behind a communicator: jccl's, and all that MPI keeps with one. An intercommunicator has one of jccl's over both
 * of its groups, one after the other. The methods that make a communicator return null to a rank that is left out.
 */
public final class CommBacking {
    public static final long SELF = 1;
    public static final long WORLD = 2;

    private static final AtomicLong HANDLES = new AtomicLong(WORLD);

    /** An intercommunicator's other group, and the rank that its first member has in jccl's communicator. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Remote(int[] worldRanks, int firstRank) {}

    public final long handle;

    /** Its group, which for an intercommunicator is the local one. */
    public final int[] worldRanks;

    public final int rank;
    public final Map<Integer, Object> attributes = new ConcurrentHashMap<>();
    public final Map<String, String> hints = Collections.synchronizedMap(new LinkedHashMap<>());
    public final @Nullable ProcessTopology topology;
    public volatile ErrorPolicy policy;
    public volatile String name = "";

    /** The request of the {@link #startDuplicate} that made it. */
    public @Nullable RequestBacking making;

    private final @Nullable Remote remote;

    /** How many ranks a message can go to, and the rank of the first of them in jccl's communicator. */
    private final int peers;

    private final int firstPeer;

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
            @Nullable Remote remote,
            ErrorPolicy policy,
            @Nullable ProcessTopology topology,
            Supplier<List<Communicator>> maker) {
        this.handle = handle;
        this.worldRanks = worldRanks;
        this.rank = Groups.indexIn(worldRanks, Session.worldRank());
        this.remote = remote;
        this.peers = remote == null ? worldRanks.length : remote.worldRanks.length;
        this.firstPeer = remote == null ? 0 : remote.firstRank;
        this.policy = policy;
        this.topology = topology;
        this.maker = maker;
        Session.OPEN.put(handle, this);
    }

    static CommBacking predefined(
            long handle, String name, int[] worldRanks, ErrorPolicy policy, Supplier<Communicator> maker) {
        CommBacking comm = new CommBacking(handle, worldRanks, null, policy, null, () -> List.of(maker.get()));
        comm.name = name;
        return comm;
    }

    /** Makes the intercommunicator whose local group is this one's. */
    CommBacking joinedTo(Remote other, Communicator both) {
        return new CommBacking(newHandle(), worldRanks, other, policy, null, () -> List.of(both)).ready();
    }

    public boolean isInter() {
        return remote != null;
    }

    public int[] remoteWorldRanks() {
        checkInter();
        return requireNonNull(remote).worldRanks;
    }

    void checkInter() {
        Fault.unless(remote != null, ErrorClass.COMM, "this call needs an intercommunicator");
    }

    public void checkIntra() {
        Fault.unless(
                remote == null,
                ErrorClass.COMM,
                "an intercommunicator has only messages and barriers; merge it for any other call");
    }

    public Groups.Likeness compareWith(CommBacking other) {
        if (handle == other.handle) {
            return Groups.Likeness.IDENT;
        } else if (isInter() != other.isInter()) {
            return Groups.Likeness.UNEQUAL;
        }
        return Collections.max(List.of(
                Groups.Likeness.CONGRUENT,
                Groups.compare(worldRanks, other.worldRanks),
                isInter() ? Groups.compare(remoteWorldRanks(), other.remoteWorldRanks()) : Groups.Likeness.IDENT));
    }

    public Communicator communicator() {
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

    public <T extends ProcessTopology> T topology(Class<T> kind) {
        Fault.unless(
                kind.isInstance(topology),
                ErrorClass.TOPOLOGY,
                "the communicator does not have the topology that this call needs");
        return kind.cast(requireNonNull(topology));
    }

    public int checkedRank(int peer) {
        if (peer < 0 || peer >= peers) {
            throw new Fault(ErrorClass.RANK, "the rank is " + peer + "; give one from 0 to " + (peers - 1));
        }
        return peer;
    }

    /** Checks a send's envelope, and returns its peer's rank in jccl's communicator. */
    public int destination(int peer, int tag) {
        Fault.tag(tag);
        return peer == Communicator.NO_RANK ? peer : firstPeer + checkedRank(peer);
    }

    /** The same for a receive. */
    public int source(int peer, int tag) {
        int checked = destination(peer == Communicator.ANY_SOURCE ? 0 : peer, tag == Communicator.ANY_TAG ? 0 : tag);
        return peer == Communicator.ANY_SOURCE ? peer : checked;
    }

    /** One of jccl's statuses, with its source as the program knows it. */
    public Status statusOf(Status found) {
        return firstPeer == 0 || found.source() < 0
                ? found
                : new Status(found.source() - firstPeer, found.tag(), found.byteSize());
    }

    public boolean isRoot(int root) {
        checkIntra();
        if (root < 0 || root >= worldRanks.length) {
            throw new Fault(
                    ErrorClass.ROOT, "the root is " + root + "; give a rank from 0 to " + (worldRanks.length - 1));
        }
        return root == rank;
    }

    private int[] ranksOf(int[] group) {
        int[] ranks = Groups.indexesIn(worldRanks, group);
        Fault.unless(
                IntStream.of(ranks).allMatch(own -> own >= 0),
                ErrorClass.GROUP,
                "the group has ranks that the communicator has not");
        return ranks;
    }

    /** The rank that this process would have under the topology, or {@link Groups#ABSENT} if it would be left out. */
    public int placeIn(ProcessTopology wanted) {
        Fault.unless(
                wanted.ranks() <= worldRanks.length,
                ErrorClass.ARG,
                "the topology has more nodes than the communicator has ranks");
        return rank < wanted.ranks() ? rank : Groups.ABSENT;
    }

    public CommBacking duplicate() {
        List<Communicator> copies = withNeighbourhood(communicator().duplicate(), topology);
        return copyWith(() -> copies).ready();
    }

    public CommBacking startDuplicate() {
        CompletableFuture<List<Communicator>> copies =
                background.onDuplicate(communicator(), copy -> withNeighbourhood(copy, topology));
        CommBacking copy = copyWith(() -> Background.result(copies));
        Translation call = new Translation(this, false);
        Background.track(call, copies);
        copy.making = new RequestBacking(call);
        return copy;
    }

    /** A negative colour leaves the rank out. */
    public @Nullable CommBacking split(int colour, int key, @Nullable ProcessTopology childTopology) {
        return adopt(communicator().split(colour, key), childTopology);
    }

    public @Nullable CommBacking splitByHost(boolean joins, int key) {
        try (Communicator host = communicator().splitByHost()) {
            return adopt(host.split(joins ? 0 : -1, key), null);
        }
    }

    /** Every rank calls it, and ranks may give disjoint groups. */
    public @Nullable CommBacking create(int[] group) {
        int[] ranks = ranksOf(group);
        int place = Groups.indexIn(ranks, rank);
        return split(place == Groups.ABSENT ? -1 : ranks[0], place, null);
    }

    /** Only the group's ranks need call it. */
    public @Nullable CommBacking subset(int[] group, int tag) {
        int[] ranks = ranksOf(group);
        Fault.tag(tag);
        return Groups.indexIn(ranks, rank) == Groups.ABSENT
                ? null
                : adopt(communicator().subset(ranks, tag), null);
    }

    public @Nullable CommBacking withTopology(ProcessTopology wanted) {
        return split(placeIn(wanted) == Groups.ABSENT ? -1 : 0, 0, wanted);
    }

    /** Gives up the program's own handle. */
    public void free() {
        Fault.unless(
                handle > WORLD, ErrorClass.COMM, "COMM_WORLD and COMM_SELF cannot be freed; MPI.Finalize does that");
        freed = true;
        release();
    }

    public void retain() {
        users.incrementAndGet();
    }

    public void release() {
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
        CommBacking copy = new CommBacking(newHandle(), worldRanks, remote, policy, topology, copies);
        copy.attributes.putAll(attributes);
        copy.hints.putAll(hints);
        return copy;
    }

    private @Nullable CommBacking adopt(@Nullable Communicator child, @Nullable ProcessTopology childTopology) {
        if (child == null) {
            return null;
        }
        int[] members = new int[child.size()];
        child.allGather(Span.of(new int[] {Session.worldRank()}), Span.of(members));
        List<Communicator> both = withNeighbourhood(child, childTopology);
        return new CommBacking(newHandle(), members, null, policy, childTopology, () -> both).ready();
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
