package io.jccl.internal.memory;

import io.jccl.internal.memory.RunTree.Located;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The set of bytes that a region covers, indexed for exact tests of overlap, with itself or with another region. */
final class Coverage {
    private static final AtomicLong IDS = new AtomicLong();

    /** Stands for native memory, which has no array. */
    private static final Object NATIVE = new Object();

    private final List<Placement> inOrder;

    /** For each array, all the bytes covered in it, as one tree. */
    private final IdentityHashMap<Object, Located> byArray;

    /** The placements in read-only heap segments. Such a segment hides its array, so it could be in any. */
    private final List<Placement> hidden = new ArrayList<>();

    private final long id = IDS.incrementAndGet();

    /** Whether some byte is covered twice; null until first needed. A data race only computes it twice. */
    private @Nullable Boolean repeats;

    /**
     * The id of the last coverage found not to overlap this one. Programs pass the same pair of spans again and again.
     */
    private volatile long apartFromId;

    Coverage(List<Placement> placements) {
        inOrder = placements;
        byArray = new IdentityHashMap<>(placements.size());
        IdentityHashMap<Object, List<Located>> shared = new IdentityHashMap<>(0);
        for (Placement placement : placements) {
            if (placement.hull().hidesArray()) {
                hidden.add(placement);
                continue;
            }
            Object key = keyOf(placement.hull());
            Located own = new Located(placement.hull().start(), placement.tree());
            Located first = byArray.putIfAbsent(key, own);
            if (first != null) {
                shared.computeIfAbsent(key, _ -> new ArrayList<>(List.of(first)))
                        .add(own);
            }
        }
        for (Map.Entry<Object, List<Located>> group : shared.entrySet()) {
            byArray.put(group.getKey(), union(group.getValue()));
        }
    }

    /** Whether some byte is covered twice. Hidden arrays are ignored: they are read-only, so never received into. */
    boolean repeats() {
        Boolean known = repeats;
        if (known == null) {
            known = false;
            for (Located own : byArray.values()) {
                known = known || own.tree().repeats();
            }
            repeats = known;
        }
        return known;
    }

    boolean isMadeOf(int elementBytes) {
        return inOrder.stream().allMatch(placement -> placement.tree().lengthBits % elementBytes == 0);
    }

    boolean isSameAs(Coverage other) {
        boolean same = inOrder.size() == other.inOrder.size();
        for (int i = 0; same && id != other.id && i < inOrder.size(); i++) {
            same = inOrder.get(i).isSameAs(other.inOrder.get(i));
        }
        return same;
    }

    boolean overlaps(Coverage other) {
        if (apartFromId == other.id) {
            return false;
        }
        boolean ownAreFewer = byArray.size() <= other.byArray.size();
        for (Map.Entry<Object, Located> one : (ownAreFewer ? this : other).byArray.entrySet()) {
            if ((ownAreFewer ? other : this)
                    .has(one.getKey(), one.getValue().start(), one.getValue().tree())) {
                return true;
            }
        }
        if (hasAnyOf(other.hidden) || other.hasAnyOf(hidden)) {
            return true;
        }
        apartFromId = other.id;
        return false;
    }

    boolean overlaps(Region stretch) {
        if (stretch.hidesArray()) {
            return hasAnyOf(List.of(new Placement(stretch)));
        }
        for (Placement own : hidden) {
            if (own.overlaps(new Placement(stretch))) {
                return true;
            }
        }
        return has(keyOf(stretch), stretch.start(), RunTree.run(stretch.bytes()));
    }

    private boolean has(Object key, long start, RunTree tree) {
        Located own = byArray.get(key);
        return own != null && Collisions.between(own.tree(), own.start(), tree, start);
    }

    /**
     * Whether this overlaps any placement in a hidden array. The only way to identify such an array is to test it
     * against each known one.
     */
    private boolean hasAnyOf(List<Placement> theirHidden) {
        if (theirHidden.isEmpty()) {
            return false;
        }
        for (Object array : byArray.keySet()) {
            MemorySegment whole = ArrayKind.segmentOf(array);
            for (Placement theirs : theirHidden) {
                if (whole.asOverlappingSlice(theirs.hull().segment()).isPresent()
                        && has(array, theirs.hull().start(), theirs.tree())) {
                    return true;
                }
            }
        }
        return hidden.stream().anyMatch(own -> theirHidden.stream().anyMatch(own::overlaps));
    }

    /**
     * Merges trees in one array. Sorting them makes the columns of a matrix evenly spaced, and disjoint runs
     * searchable.
     */
    private static Located union(List<Located> group) {
        group.sort((one, other) -> Long.compare(one.start(), other.start()));
        RunList list = new RunList(group.size());
        for (Located each : group) {
            list.add(each.start(), each.tree());
        }
        return list.build();
    }

    private static Object keyOf(Region stretch) {
        return Objects.requireNonNullElse(stretch.array(), NATIVE);
    }
}
