package io.jccl.mpicore;

import io.jccl.api.Span;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind a datatype. It makes the spans of buffers, and caches the most recent, because programs pass the same
 * buffers again and again. A datatype is null here if it is MPI's null one or has been freed.
 */
public final class TypeBacking {
    private static final int KEPT = 8;

    private record Entry(Object memory, int offset, int count, Span span) {}

    /** Entries are weak, because a span would otherwise keep the program's buffer from being collected. */
    private static final class Kept extends WeakReference<Entry> {
        Kept(Entry entry) {
            super(entry);
        }
    }

    public final TypeMap map;
    public boolean committed;

    /** Null if any buffer will do. */
    private final @Nullable Class<?> arrayClass;

    // Not synchronised: at worst two threads each create the same span.
    private final @Nullable Kept[] entries = new Kept[KEPT];
    private int next;

    public TypeBacking(TypeMap map, boolean committed, @Nullable Class<?> arrayClass) {
        this.map = map;
        this.committed = committed;
        this.arrayClass = arrayClass;
    }

    public static TypeMap mapOf(@Nullable TypeBacking type) {
        return present(type).map;
    }

    static TypeBacking present(@Nullable TypeBacking type) {
        if (type == null) {
            throw new Fault(ErrorClass.TYPE, "the datatype is null or has been freed");
        }
        return type;
    }

    /** For a datatype that data is to be sent or received as. */
    static TypeBacking usable(@Nullable TypeBacking type) {
        TypeBacking present = present(type);
        Fault.unless(present.committed, ErrorClass.TYPE, "the datatype has not been committed; call commit() first");
        return present;
    }

    /** The span of {@code count} elements of {@code type} at the start of a buffer. */
    public static Span spanOf(@Nullable Object buffer, int count, @Nullable TypeBacking type) {
        return usable(type).span(buffer, count);
    }

    @SuppressWarnings("ReferenceEquality")
    Span span(@Nullable Object buffer, int count) {
        Object memory = Offset.arrayOf(buffer);
        int offset = Offset.elementsOf(buffer);
        for (Kept kept : entries) {
            Entry entry = kept == null ? null : kept.get();
            if (entry != null && entry.memory == memory && entry.offset == offset && entry.count == count) {
                return entry.span;
            }
        }
        Span span = at(buffer, 0, count);
        if (memory != null && span.count() > 0) {
            entries[next++ & (KEPT - 1)] = new Kept(new Entry(memory, offset, count, span));
        }
        return span;
    }

    /** The span of {@code count} elements, starting {@code offsetBytes} into the buffer. It is not cached. */
    Span at(@Nullable Object buffer, long offsetBytes, int count) {
        Object memory = Offset.arrayOf(buffer);
        if (arrayClass != null && count > 0 && map.bytes > 0 && !arrayClass.isInstance(memory)) {
            throw Fault.wrongBuffer(
                    memory,
                    ", but its datatype needs " + arrayClass.getSimpleName()
                            + "; pass such an array, or the datatype of this one");
        }
        return map.spanOf(buffer, offsetBytes, count);
    }
}
