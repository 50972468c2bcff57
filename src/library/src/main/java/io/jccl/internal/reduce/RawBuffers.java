package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.memory.RawMemory;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * All native memory, as direct buffers of one type of element. The JIT vectorises loops over those with no JVM flag, and they
 * are quick long before segments are. Each serves one zone of addresses, and is made when that is first used.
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

    /** It reaches at least a tile beyond the address. */
    Buffer at(long address) {
        long start = address & -ZONE_BYTES;
        for (Zone zone : zones) {
            if (zone.start == start) {
                return zone.buffer;
            }
        }
        return add(start);
    }

    // A race merely makes a zone twice. The newest comes first, as the likeliest to be wanted again.
    @OutOfLine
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
