package mpi;

import io.jccl.api.Span;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Makes the spans of one datatype, and keeps the latest: programs pass the same buffers again and again. */
final class Views {
    private static final int KEPT = 8;

    private record Entry(Object buffer, int count, Span span) {}

    /** A span holds its buffer, so it is kept only until the collector comes by. */
    private static final class Kept extends WeakReference<Entry> {
        Kept(Entry entry) {
            super(entry);
        }
    }

    // A race costs no more than making a span twice.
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

    /** So many of a type, of which the first has its origin so many bytes into the buffer. */
    static Span at(TypeMap map, @Nullable Object buffer, long offsetBytes, int count) {
        if (Fault.count(count) == 0 || map.bytes == 0) {
            return Span.of(new byte[0]).as(map.type);
        }

        TypeMap all = map.isPlain() ? null : map.times(count);
        long first = offsetBytes + (all == null ? 0 : all.trueLower);
        long end = offsetBytes + (all == null ? count * map.bytes : all.trueUpper);

        Memory memory = Memory.of(buffer, first < 0);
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
