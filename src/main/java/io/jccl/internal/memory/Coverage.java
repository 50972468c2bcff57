package io.jccl.internal.memory;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** The bytes that a region names, arranged for telling exactly whether any is named twice, or by another region too. */
final class Coverage {
    private static final AtomicLong IDS = new AtomicLong();

    /** Stands for native memory, which has no array. */
    private static final Object NATIVE = new Object();

    /** The lattices of one array by their starts, with the furthest end of those up to each. */
    private static final class Sorted {
        final List<Lattice> lattices = new ArrayList<>(1);
        long[] furthestEnds = {};
    }

    private final List<Lattice> inOrder;
    private final IdentityHashMap<Object, Sorted> byArray;

    /** Those of read-only segments, whose arrays are hidden and may be any. */
    private final List<Lattice> hidden = new ArrayList<>();

    private final boolean repeats;
    private final long id = IDS.incrementAndGet();

    /** The last other that it was found to have nothing in common with. Programs pass the same pair again and again. */
    private volatile long apartFromId;

    Coverage(List<Lattice> lattices) {
        inOrder = lattices;
        byArray = new IdentityHashMap<>(lattices.size());
        boolean anyRepeats = false;
        for (Lattice lattice : lattices) {
            anyRepeats |= lattice.repeats();
            if (lattice.hull.hidesArray()) {
                hidden.add(lattice);
            } else {
                byArray.computeIfAbsent(keyOf(lattice), _ -> new Sorted())
                        .lattices
                        .add(lattice);
            }
        }
        for (Sorted sorted : byArray.values()) {
            sorted.lattices.sort((one, other) -> Long.compare(one.start(), other.start()));
            sorted.furthestEnds = new long[sorted.lattices.size()];
            for (int i = 0; i < sorted.furthestEnds.length; i++) {
                sorted.furthestEnds[i] = Math.max(
                        i == 0 ? 0 : sorted.furthestEnds[i - 1],
                        sorted.lattices.get(i).end());
                anyRepeats = anyRepeats || overlapsAnyBefore(sorted, i, sorted.lattices.get(i));
            }
        }
        repeats = anyRepeats;
    }

    /** Read-only memory is left out, as it is never received into anyway. */
    boolean repeats() {
        return repeats;
    }

    boolean isMadeOf(int elementBytes) {
        return inOrder.stream().allMatch(lattice -> lattice.runBytes % elementBytes == 0);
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
        Coverage larger = inOrder.size() < other.inOrder.size() ? other : this;
        for (Lattice lattice : larger.id == id ? other.inOrder : inOrder) {
            if (larger.overlaps(lattice)) {
                return true;
            }
        }
        apartFromId = other.id;
        return false;
    }

    boolean overlaps(Lattice lattice) {
        for (Lattice own : lattice.hull.hidesArray() ? inOrder : hidden) {
            if (own.overlaps(lattice)) {
                return true;
            }
        }
        Sorted sorted = byArray.get(keyOf(lattice));
        if (sorted == null) {
            return false;
        }
        int after = 0;
        for (int end = sorted.furthestEnds.length; after < end; ) {
            int middle = (after + end) >>> 1;
            if (sorted.lattices.get(middle).start() < lattice.end()) {
                after = middle + 1;
            } else {
                end = middle;
            }
        }
        return overlapsAnyBefore(sorted, after, lattice);
    }

    private static boolean overlapsAnyBefore(Sorted sorted, int index, Lattice lattice) {
        for (int i = index - 1; i >= 0 && sorted.furthestEnds[i] > lattice.start(); i--) {
            if (sorted.lattices.get(i).overlaps(lattice)) {
                return true;
            }
        }
        return false;
    }

    private static Object keyOf(Lattice lattice) {
        return Objects.requireNonNullElse(lattice.hull.array(), NATIVE);
    }
}
