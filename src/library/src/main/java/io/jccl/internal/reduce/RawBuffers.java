package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.RawMemory;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Gives access to any native address through direct buffers of one element type. The JIT vectorises loops over buffers
 * with no JVM flag, and in a cold JVM buffers become fast much sooner than segments. A buffer is indexed by int, so
 * each covers one zone of addresses, and is created on that zone's first use.
 */
final class RawBuffers {
    private static final long ZONE_BYTES = 1 << 29;

    private record Zone(long start, Buffer buffer) {}

    private final DataType type;
    private volatile Zone[] zones = {};

    RawBuffers(DataType type) {
        this.type = type;
    }

    /** Where an address lies in the buffer that {@link #at} gives. */
    static int indexOf(long address, int elementBytes) {
        return ((int) address & (int) (ZONE_BYTES - 1)) >>> Integer.numberOfTrailingZeros(elementBytes);
    }

    /** Returns a buffer that covers the address and at least one tile beyond it. */
    Buffer at(long address) {
        long start = address & -ZONE_BYTES;
        for (Zone zone : zones) {
            if (zone.start == start) {
                return zone.buffer;
            }
        }
        return add(start);
    }

    // Two threads may each create the same zone, which is harmless.
    // The newest zone goes first, as it is the likeliest to be used next.
    private Buffer add(long start) {
        ByteBuffer bytes = RawMemory.ALL
                .asSlice(start, ZONE_BYTES + Tiles.BYTES)
                .asByteBuffer()
                .order(ByteOrder.nativeOrder());
        Buffer buffer = switch (type) {
            case INT8, UINT8 -> bytes;
            case INT16, UINT16, FLOAT16, BFLOAT16 -> bytes.asShortBuffer();
            case INT32, UINT32 -> bytes.asIntBuffer();
            case INT64, UINT64 -> bytes.asLongBuffer();
            case FLOAT32 -> bytes.asFloatBuffer();
            case FLOAT64 -> bytes.asDoubleBuffer();
        };
        Zone[] known = zones;
        Zone[] more = new Zone[known.length + 1];
        more[0] = new Zone(start, buffer);
        System.arraycopy(known, 0, more, 1, known.length);
        zones = more;
        return buffer;
    }
}
