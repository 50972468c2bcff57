package mpi;

import io.jccl.mpicore.Offset;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Reads a call's buffer, offset and count as programs for MPJ Express mean them. */
final class Buffers {
    private Buffers() {}

    /** The buffer as the core takes it. An MPJ Express buffer is first grown to hold {@code count} bytes. */
    static @Nullable Object buffer(@Nullable Object array, int offset, int count) {
        return Offset.of(array instanceof mpjbuf.Buffer packed ? packed.array(offset + count) : array, offset);
    }

    /**
     * A receive's count, cut to what its array holds. Programs give a generous one, which does no harm while the message fits.
     * Arguments that are wrong in any other way keep their count, and are refused later.
     */
    static int room(@Nullable Object array, int offset, int count, @Nullable Datatype type) {
        if (array == null || type == null || !array.getClass().isArray()) {
            return count;
        }
        int left = Array.getLength(array) - offset;
        return (long) count * type.plainSize <= left || left < 0 || type.plainSize == 0 ? count : left / type.plainSize;
    }
}
