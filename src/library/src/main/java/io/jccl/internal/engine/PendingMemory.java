package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.channel.Call;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.memory.Hull;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.RegionIndex;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The memory that one rank's unfinished requests have, on all of its communicators. Any thread may use it. */
final class PendingMemory {
    /** Up to so many requests are simply all compared. */
    private static final int MAX_UNINDEXED = 64;

    private final SpinLock lock = new SpinLock();

    /** The requests form a ring, in which the oldest follows this one. */
    private @Nullable PendingRequest newest;

    private int requests;

    /** Those that are not sends. */
    private int writers;

    /** Made only when many requests must be searched. */
    private @Nullable Index index;

    private static final class Index {
        final RegionIndex<PendingRequest> sources = new RegionIndex<>();
        final RegionIndex<PendingRequest> targets = new RegionIndex<>();
        final IdentityHashMap<PendingRequest, RegionIndex.@Nullable Key[]> keys = new IdentityHashMap<>();

        void add(PendingRequest request) {
            Operation<?> operation = request.operation();
            int kind = operation instanceof Call ? 0 : operation instanceof Send ? 1 : 2;
            long family = 3 * request.engine().serial() + kind;
            keys.put(request, new RegionIndex.@Nullable Key[] {
                sources.add(operation.source(), family, request), targets.add(request.target(), family, request)
            });
        }

        void remove(PendingRequest request) {
            RegionIndex.@Nullable Key[] own = keys.remove(request);
            if (own != null) {
                sources.remove(own[0], request);
                targets.remove(own[1], request);
            }
        }
    }

    /** How many are listed. It needs no lock: a request that another thread is starting just now has no defined order with the caller's. */
    int requests() {
        return requests;
    }

    /** True only if these requests need no ordering: they are all collectives, or none touches what another writes. */
    static boolean areApart(List<PendingRequest> group) {
        int calls = 0;
        while (calls < group.size() && group.get(calls).operation() instanceof Call) {
            calls++;
        }
        Hull read = new Hull();
        Hull written = new Hull();
        for (int i = 0; calls < group.size() && i < group.size(); i++) {
            Region source = group.get(i).operation().source();
            Region target = group.get(i).target();
            if (written.mayOverlap(source) || written.mayOverlap(target) || read.mayOverlap(target)) {
                for (int earlier = 0; earlier < i; earlier++) {
                    if (i > MAX_UNINDEXED
                            || conflict(group.get(earlier), group.get(i).operation(), source, target)) {
                        return false;
                    }
                }
            }
            read.add(source);
            written.add(target);
        }
        return true;
    }

    void add(PendingRequest request) {
        lock.lock();
        try {
            PendingRequest oldest = newest == null ? request : requireNonNull(newest.newer);
            link(newest == null ? request : newest, request);
            link(request, oldest);
            newest = request;
            requests++;
            writers += request.operation() instanceof Send ? 0 : 1;
            if (index != null) {
                index.add(request);
            }
        } finally {
            lock.unlock();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(PendingRequest request) {
        lock.lock();
        try {
            link(requireNonNull(request.older), requireNonNull(request.newer));
            if (newest == request) {
                newest = requests == 1 ? null : request.older;
            }
            request.older = null;
            request.newer = null;
            writers -= request.operation() instanceof Send ? 0 : 1;
            index = --requests <= MAX_UNINDEXED / 2 ? null : index;
            if (index != null) {
                index.remove(request);
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * The requests that write what an operation of this engine touches, or read what it writes. Collectives of one
     * communicator are left out for each other, as their queue orders them.
     */
    List<PendingRequest> conflictsWith(Engine engine, Operation<?> later) {
        if (later instanceof Send && writers == 0) {
            return List.of();
        }
        Region source = later.source();
        Region target = later.target(engine.rank());
        lock.lock();
        try {
            if (requests > MAX_UNINDEXED) {
                return search(engine, later, source, target);
            }
            List<PendingRequest> found = List.of();
            PendingRequest earlier = newest;
            for (int left = requests; left > 0 && earlier != null; left--, earlier = earlier.older) {
                if (!areQueuedTogether(earlier, engine, later) && conflict(earlier, later, source, target)) {
                    found = found.isEmpty() ? new ArrayList<>() : found;
                    found.add(earlier);
                    if (answersForOlder(earlier, target)) {
                        break;
                    }
                }
            }
            return found;
        } finally {
            lock.unlock();
        }
    }

    private List<PendingRequest> search(Engine engine, Operation<?> later, Region source, Region target) {
        List<PendingRequest> found = new ArrayList<>();
        Consumer<Iterable<PendingRequest>> visitor = family -> {
            for (PendingRequest earlier : family) {
                if (areQueuedTogether(earlier, engine, later)) {
                    return;
                } else if (conflict(earlier, later, source, target)) {
                    found.add(earlier);
                    // Collectives finish in order, and so do receives into one place. Only sends need each to be found.
                    if (!(earlier.operation() instanceof Send)) {
                        return;
                    }
                }
            }
        };
        Index all = index();
        all.targets.search(source, visitor);
        all.targets.search(target, visitor);
        all.sources.search(target, visitor);
        return found;
    }

    private Index index() {
        if (index == null) {
            Index built = new Index();
            PendingRequest request = requireNonNull(newest);
            for (int i = 0; i < requests; i++) {
                request = requireNonNull(request.newer);
                built.add(request);
            }
            index = built;
        }
        return index;
    }

    /** Whether the search may stop here: a receive into exactly this memory was itself checked against all older requests. */
    private static boolean answersForOlder(PendingRequest earlier, Region target) {
        return earlier.operation() instanceof Receive receive
                && receive.predecessors == null
                && earlier.target().bytes() == target.bytes()
                && earlier.target().holdsAt(0, target);
    }

    private static void link(PendingRequest older, PendingRequest newer) {
        older.newer = newer;
        newer.older = older;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean areQueuedTogether(PendingRequest earlier, Engine engine, Operation<?> later) {
        return later instanceof Call && earlier.operation() instanceof Call && earlier.engine() == engine;
    }

    private static boolean conflict(PendingRequest request, Operation<?> later, Region source, Region target) {
        Operation<?> earlier = request.operation();
        Region written = request.target();
        return meet(earlier, written, true, later, source, false)
                || meet(earlier, written, true, later, target, true)
                || meet(earlier, earlier.source(), false, later, target, true);
    }

    private static boolean meet(
            Operation<?> one, Region own, boolean writes, Operation<?> other, Region theirs, boolean otherWrites) {
        if (!own.overlaps(theirs)) {
            return false;
        }
        List<Region> theirParts = other.touchedParts(theirs, otherWrites);
        for (Region part : one.touchedParts(own, writes)) {
            for (Region theirPart : theirParts) {
                if (part.overlaps(theirPart)) {
                    return true;
                }
            }
        }
        return false;
    }
}
