package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Small pieces of memory that stay in the first-level cache, for one channel's reductions. Each is made on first use. */
public final class Tiles {
    static final int BYTES = 4 << 10;

    /** One tile on the heap, both as an array and as a region. */
    static final class Tile {
        final Object array;
        final Region memory;

        private Tile(MemorySegment segment) {
            array = segment.heapBase().orElseThrow();
            memory = Region.ofArray(array, segment);
        }

        void load(Region source, long offsetBytes, int bytes) {
            Region.copy(source, offsetBytes, memory, 0, bytes);
        }

        void store(Region target, long offsetBytes, int bytes) {
            Region.copy(memory, 0, target, offsetBytes, bytes);
        }
    }

    /** One native tile stages an operand, one holds zeros, and four are scratch. */
    private static final int NATIVE_TILES = 6;

    /** Held only to keep the memory at {@code nativeAddress} from being freed. */
    private @Nullable ByteBuffer nativeTiles;

    private long nativeAddress;

    private final @Nullable Tile[] tiles = new Tile[2 * DataType.values().length];

    Tile left(DataType type) {
        return tile(type, 2 * type.ordinal());
    }

    Tile right(DataType type) {
        return tile(type, 2 * type.ordinal() + 1);
    }

    /** Copies up to a tile of an operand to native memory, and returns the address. */
    long stage(Region source, long offsetBytes, int bytes) {
        source.copyTo(offsetBytes, nativeAddress(), bytes);
        return nativeAddress;
    }

    /** A tile of zeros, for warming kernels up. Every operation maps zeros to zeros, so it never needs clearing. */
    long zerosAddress() {
        return nativeAddress() + BYTES;
    }

    /** Four tiles of native memory. */
    long scratchAddress() {
        return nativeAddress() + 2 * BYTES;
    }

    private long nativeAddress() {
        if (nativeTiles == null) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(NATIVE_TILES * BYTES + RawMemory.CACHE_LINE_BYTES);
            nativeAddress = MemorySegment.ofBuffer(buffer.alignedSlice(RawMemory.CACHE_LINE_BYTES))
                    .address();
            nativeTiles = buffer;
        }
        return nativeAddress;
    }

    private Tile tile(DataType type, int index) {
        Tile tile = tiles[index];
        if (tile == null) {
            tile = new Tile(Types.newArray(type, BYTES / type.byteSize()));
            tiles[index] = tile;
        }
        return tile;
    }
}
