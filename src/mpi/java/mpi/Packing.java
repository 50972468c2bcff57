package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import org.jspecify.annotations.Nullable;

/** Packed data is simply the elements, back to back. */
final class Packing {
    private Packing() {}

    static int pack(Object buffer, int count, Datatype type, byte[] packed, int position) {
        Span data = bytesOf(Call.readable(buffer), count, type);
        data.copyTo(room(packed, position, data.count()));
        return position + (int) data.count();
    }

    static int unpack(byte[] packed, int position, Object buffer, int count, Datatype type) {
        Object target = requireNonNull(Call.readable(Fault.present(buffer, MPI.ERR_BUFFER, "the buffer")));
        Span data = bytesOf(target, count, type);
        room(packed, position, data.count()).copyTo(data);
        if (buffer instanceof boolean[] flags) {
            Call.copy((byte[]) target, flags);
        }
        return position + (int) data.count();
    }

    private static Span bytesOf(@Nullable Object buffer, int count, Datatype type) {
        TypeMap map = Datatype.mapOf(type);
        return type.views.of(map, buffer, count).as(DataType.INT8);
    }

    private static Span room(byte[] packed, int position, long bytes) {
        if (position < 0 || position + bytes > Fault.present(packed, MPI.ERR_BUFFER, "the packed array").length) {
            throw new Fault(
                    MPI.ERR_TRUNCATE, bytes + " bytes do not fit at position " + position + " of the packed array");
        }
        return Span.of(packed).slice(position, bytes);
    }
}
