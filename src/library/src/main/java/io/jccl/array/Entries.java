package io.jccl.array;

import io.jccl.api.ByteLayout;
import io.jccl.api.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists of entries, to be cut out of any span. Only the first span with entries of some size costs a pass over them. */
final class Entries {
    private static final int MAX_ENTRY_SIZES = 4;

    private final long[][] lists;
    private final Map<Long, List<ByteLayout>> layoutsByEntryBytes = new HashMap<>();
    private @Nullable Span lastSpan;
    private List<Span> lastParts = List.of();

    /** Keeps the arrays without copying them. */
    Entries(long[][] lists) {
        this.lists = lists;
    }

    /** For each list, those entries of the span. A span must come with the same {@code entryLength} each time. */
    @SuppressWarnings("ReferenceEquality")
    List<Span> of(Span span, long entryLength) {
        if (span != lastSpan && lists.length > 0) {
            List<Span> parts = new ArrayList<>(lists.length);
            for (ByteLayout layout : layouts(entryLength * span.type().byteSize())) {
                parts.add(span.select(0, layout));
            }
            lastParts = parts;
            lastSpan = span;
        }
        return lastParts;
    }

    private List<ByteLayout> layouts(long entryBytes) {
        List<ByteLayout> layouts = layoutsByEntryBytes.get(entryBytes);
        if (layouts == null) {
            if (layoutsByEntryBytes.size() == MAX_ENTRY_SIZES) {
                layoutsByEntryBytes.clear();
            }
            layouts = new ArrayList<>(lists.length);
            for (long[] list : lists) {
                long[] offsetsBytes = new long[list.length];
                Arrays.setAll(offsetsBytes, i -> list[i] * entryBytes);
                ByteLayout[] parts = new ByteLayout[list.length];
                Arrays.fill(parts, ByteLayout.run(entryBytes));
                layouts.add(ByteLayout.of(offsetsBytes, parts));
            }
            layoutsByEntryBytes.put(entryBytes, layouts);
        }
        return layouts;
    }
}
