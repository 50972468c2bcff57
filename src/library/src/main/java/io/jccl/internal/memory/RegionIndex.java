package io.jccl.internal.memory;

import java.util.LinkedHashSet;
import java.util.NavigableMap;
import java.util.SequencedSet;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An index of items by their memory, for finding those that may overlap a region. Its keys hold no reference to that
 * memory.
 *
 * <p>Ranges are grouped by length, in powers of two, and sorted by start, so a search knows how far back an overlapping
 * range can start. Items with the same range and the same {@code family}, a number that the caller chooses, are visited
 * as one group, so that the caller can skip the rest after seeing one.
 */
public final class RegionIndex<T> {
    /** The length class for memory with no known range, such as pieces of several arrays. Every search returns it. */
    private static final int ANYWHERE = 0;

    /** Where an item is filed. Two arrays with the same hash only cause false positives. */
    public record Key(int lengthClass, int arrayHash, long start, long end, long family) implements Comparable<Key> {
        @Override
        public int compareTo(Key other) {
            int order = Integer.compare(lengthClass, other.lengthClass);
            order = order != 0 ? order : Integer.compare(arrayHash, other.arrayHash);
            order = order != 0 ? order : Long.compare(start, other.start);
            order = order != 0 ? order : Long.compare(end, other.end);
            return order != 0 ? order : Long.compare(family, other.family);
        }
    }

    private final NavigableMap<Key, SequencedSet<T>> itemsByKey = new TreeMap<>();
    private long lengthClassesUsed;

    /** Adds an item, and returns the key for {@link #remove}; null for an empty region, which is not added. */
    public @Nullable Key add(Region region, long family, T item) {
        if (region.bytes() == 0) {
            return null;
        }
        Key key = keyOf(region, family);
        lengthClassesUsed |= 1L << key.lengthClass;
        itemsByKey.computeIfAbsent(key, _ -> new LinkedHashSet<>(2)).add(item);
        return key;
    }

    public void remove(@Nullable Key key, T item) {
        SequencedSet<T> items = key == null ? null : itemsByKey.get(key);
        if (items != null && items.remove(item) && items.isEmpty()) {
            itemsByKey.remove(key);
        }
    }

    /** Visits each family that may overlap the region, with its newest item first. */
    public void search(Region region, Consumer<Iterable<T>> visitor) {
        Key wanted = keyOf(region, 0);
        if (region.bytes() == 0) {
            return;
        } else if (wanted.lengthClass == ANYWHERE) {
            itemsByKey.values().forEach(items -> visitor.accept(items.reversed()));
            return;
        }
        for (long classes = lengthClassesUsed; classes != 0; classes &= classes - 1) {
            int lengthClass = Long.numberOfTrailingZeros(classes);
            boolean anywhere = lengthClass == ANYWHERE;
            int arrayHash = anywhere ? 0 : wanted.arrayHash;
            Key first = new Key(lengthClass, arrayHash, anywhere ? 0 : wanted.start - (1L << lengthClass), 0, 0);
            Key last = new Key(lengthClass, arrayHash, wanted.end, 0, 0);
            itemsByKey.subMap(first, last).forEach((key, items) -> {
                if (key.end > wanted.start) {
                    visitor.accept(items.reversed());
                }
            });
        }
    }

    private static Key keyOf(Region region, long family) {
        Region hull = region.within();
        if (!hull.isContiguous() || hull.hidesArray()) {
            return new Key(ANYWHERE, 0, 0, Long.MAX_VALUE, family);
        }
        int lengthClass = Long.SIZE - Long.numberOfLeadingZeros(hull.bytes());
        return new Key(
                lengthClass, System.identityHashCode(hull.array()), hull.start(), hull.start() + hull.bytes(), family);
    }
}
