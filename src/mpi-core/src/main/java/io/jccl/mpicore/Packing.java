package io.jccl.mpicore;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import org.jspecify.annotations.Nullable;

/** Packed data is simply the elements, back to back. */
public final class Packing {
    private Packing() {}

    public static int pack(
            @Nullable Object buffer, int count, @Nullable TypeBacking type, byte[] packed, int position) {
        Span data = bytesOf(buffer, count, type);
        data.copyTo(room(packed, position, data.count()));
        return position + (int) data.count();
    }

    public static int unpack(
            byte[] packed, int position, @Nullable Object buffer, int count, @Nullable TypeBacking type) {
        Span data = bytesOf(buffer, count, type);
        room(packed, position, data.count()).copyTo(data);
        return position + (int) data.count();
    }

    public static int size(int count, @Nullable TypeBacking type) {
        return Math.toIntExact(TypeBacking.mapOf(type).times(count).bytes);
    }

    private static Span bytesOf(@Nullable Object buffer, int count, @Nullable TypeBacking type) {
        return TypeBacking.present(type).span(buffer, count).as(DataType.INT8);
    }

    private static Span room(byte[] packed, int position, long bytes) {
        if (position < 0 || position + bytes > Fault.present(packed, ErrorClass.BUFFER, "the packed array").length) {
            throw new Fault(
                    ErrorClass.TRUNCATE, bytes + " bytes do not fit at position " + position + " of the packed array");
        }
        return Span.of(packed).slice(position, bytes);
    }
}
