package mpi;

import io.jccl.api.Span;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Creates the spans of one datatype, and caches the most recent, because programs pass the same buffers again and
 * again.
 */
final class Views {
    private static final int KEPT = 8;

    private record Entry(Object buffer, int count, Span span) {}

    /** Entries are weak, because a span would otherwise keep the program's buffer from being collected. */
    private static final class Kept extends WeakReference<Entry> {
        Kept(Entry entry) {
            super(entry);
        }
    }

    // Not synchronised: at worst two threads each create the same span.
    private final @Nullable Kept[] entries = new Kept[KEPT];
    private int next;

    @SuppressWarnings("ReferenceEquality")
    Span of(TypeMap map, @Nullable Object buffer, int count) {
        for (Kept kept : entries) {
            Entry entry = kept == null ? null : kept.get();
            if (entry != null && entry.buffer == buffer && entry.count == count) {
                return entry.span;
            }
        }
        return make(map, buffer, count);
    }

    /** The span of {@code count} elements of a datatype, starting {@code offsetBytes} into the buffer. */
    static Span at(TypeMap map, @Nullable Object buffer, long offsetBytes, int count) {
        if (Fault.count(count) == 0 || map.bytes == 0) {
            return Span.of(new byte[0]).as(map.type);
        }

        TypeMap all = map.isPlain() ? null : map.times(count);
        long first = offsetBytes + (all == null ? 0 : all.trueLower);
        long end = offsetBytes + (all == null ? count * map.bytes : all.trueUpper);

        BufferBytes memory = BufferBytes.of(buffer, first < 0);
        if (memory.origin() + first < 0
                || memory.origin() + end > memory.bytes().count()) {
            throw new Fault(
                    MPI.ERR_BUFFER,
                    "the call reaches bytes " + first + " to " + end + " of a buffer that has "
                            + (memory.bytes().count() - memory.origin()) + "; pass a longer buffer, or a lower count");
        }
        return (all == null
                        ? memory.bytes().slice(memory.origin() + first, end - first)
                        : memory.bytes().select(memory.origin() + offsetBytes, all.layout))
                .as(map.type);
    }

    private Span make(TypeMap map, @Nullable Object buffer, int count) {
        Span span = at(map, buffer, 0, count);
        if (buffer != null && span.count() > 0) {
            entries[next++ & (KEPT - 1)] = new Kept(new Entry(buffer, count, span));
        }
        return span;
    }
}
