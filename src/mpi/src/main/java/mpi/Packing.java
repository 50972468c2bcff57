package mpi;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import org.jspecify.annotations.Nullable;

/** Packed data is simply the elements, back to back. */
final class Packing {
    private Packing() {}

    static int pack(Object buffer, int count, Datatype type, byte[] packed, int position) {
        Span data = bytesOf(buffer, count, type);
        data.copyTo(room(packed, position, data.count()));
        return position + (int) data.count();
    }

    static int unpack(byte[] packed, int position, Object buffer, int count, Datatype type) {
        Span data = bytesOf(Fault.present(buffer, MPI.ERR_BUFFER, "the buffer"), count, type);
        room(packed, position, data.count()).copyTo(data);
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
