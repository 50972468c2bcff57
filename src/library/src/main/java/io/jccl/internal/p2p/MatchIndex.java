package io.jccl.internal.p2p;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** Finds the oldest of many queued items that have the same source and tag, either of which may be a wildcard. */
final class MatchIndex<T> {
    /** A queue is searched from its front, and indexed only once a search has gone this far. */
    static final int LONGEST_SEARCH = 16;

    private final Map<Long, SequencedSet<T>> itemsByKey = new HashMap<>();

    void add(int source, int tag, T item) {
        itemsByKey
                .computeIfAbsent(key(source, tag), _ -> new LinkedHashSet<>(2))
                .add(item);
    }

    void remove(int source, int tag, T item) {
        SequencedSet<T> items = itemsByKey.get(key(source, tag));
        if (items != null && items.remove(item) && items.isEmpty()) {
            itemsByKey.remove(key(source, tag));
        }
    }

    @Nullable
    T oldest(int source, int tag) {
        SequencedSet<T> items = itemsByKey.get(key(source, tag));
        return items == null ? null : items.getFirst();
    }

    /** A distinct key for each source and tag, mixed so that few share a hash code. */
    private static long key(int source, int tag) {
        return ((source * 0x9E3779B9L) << Integer.SIZE) | Integer.toUnsignedLong(tag);
    }
}
