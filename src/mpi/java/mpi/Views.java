package mpi;

import io.jccl.api.Span;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes the spans of one datatype, and keeps the latest: programs pass the same buffers again and again. */
final class Views {
    private static final int KEPT = 8;

    /** To keep a span is to keep its buffer. For a larger one that matters, and making a simple span does not. */
    private static final long MAX_KEPT_BYTES = 1 << 20;

    private record Entry(Object buffer, int count, Span span) {}

    // Entries are immutable, so a race costs no more than making a span twice.
    private final @Nullable Entry[] entries = new Entry[KEPT];
    private int next;

    @SuppressWarnings("ReferenceEquality")
    Span of(TypeMap map, @Nullable Object buffer, int count) {
        for (Entry entry : entries) {
            if (entry != null && entry.buffer == buffer && entry.count == count) {
                return entry.span;
            }
        }
        return make(map, buffer, count);
    }

    void clear() {
        Arrays.fill(entries, null);
    }

    /** So many of a type, of which the first has its origin so many bytes into the buffer. */
    static Span at(TypeMap map, @Nullable Object buffer, long offsetBytes, int count) {
        if (Fault.count(count) == 0 || map.bytes == 0) {
            return Span.of(new byte[0]).as(map.type);
        }
        Memory memory = Memory.of(buffer);
        TypeMap all = map.isPlain() ? null : map.times(count);
        long first = offsetBytes + (all == null ? 0 : all.trueLower);
        long end = offsetBytes + (all == null ? count * map.bytes : all.trueUpper);
        memory = first < 0 ? memory.widened() : memory;
        if (memory.origin() + first < 0
                || memory.origin() + end > memory.bytes().count()) {
            throw new Fault(
                    MPI.ERR_BUFFER,
                    "the call reaches bytes " + first + " to " + end + " of a buffer that has "
                            + (memory.bytes().count() - memory.origin()) + "; pass a longer buffer, or a lower count");
        }
        return (all == null
                        ? memory.bytes().slice(memory.origin() + first, end - first)
                        : all.view(memory.bytes(), memory.origin() + offsetBytes))
                .as(map.type);
    }

    private Span make(TypeMap map, @Nullable Object buffer, int count) {
        Span span = at(map, buffer, 0, count);
        if (buffer != null
                && span.count() > 0
                && (!span.isContiguous() || Memory.capacityBytes(buffer) <= MAX_KEPT_BYTES)) {
            entries[next++ & (KEPT - 1)] = new Entry(buffer, count, span);
        }
        return span;
    }
}
