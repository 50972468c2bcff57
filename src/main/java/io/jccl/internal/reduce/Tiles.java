package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Small arrays that stay in the first-level cache, for one channel's reductions. Loops over arrays need no JVM flag,
 * are quick before the JIT has finished with them, and are vectorised when it has.
 */
public final class Tiles {
    static final int BYTES = 4 << 10;

    /** An array, and the same as memory. */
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

    final VectorPace pace = new VectorPace();

    private final @Nullable Tile[] tiles = new Tile[2 * DataType.values().length];

    Tile left(DataType type) {
        return tile(type, 2 * type.ordinal());
    }

    Tile right(DataType type) {
        return tile(type, 2 * type.ordinal() + 1);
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
