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

/** The bytes that a region names, arranged for telling exactly whether any is named twice, or by another region too. */
final class Coverage {
    private static final AtomicLong IDS = new AtomicLong();

    /** Stands for native memory, which has no array. */
    private static final Object NATIVE = new Object();

    private final List<Placement> inOrder;

    /** All that it has of each array, as one tree. */
    private final IdentityHashMap<Object, Located> byArray;

    /** Those of read-only segments, whose arrays are hidden and may be any. */
    private final List<Placement> hidden = new ArrayList<>();

    private final long id = IDS.incrementAndGet();

    /** Null until it is asked for. A race merely works it out twice. */
    private @Nullable Boolean repeats;

    /** The last other that it was found to have nothing in common with. Programs pass the same pair again and again. */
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

    /** Read-only memory is left out, as it is never received into anyway. */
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

    /** A hidden array can be told only by trying it against each that is known. */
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

    /** Sorted, the columns of a matrix are evenly spaced, and stretches that are apart can be searched. */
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
