package io.jccl.internal.reduce;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Applies a user's {@link Combiner} for one channel. The combiner is given copies, so that they are aligned and it
 * cannot damage the program's data.
 */
public final class RecordReducer {
    private static final int TILE_BYTES = 64 << 10;

    private @Nullable Staging tiles;

    /** Stores {@code left ∘ right} in {@code target}, which may be exactly either operand. */
    @SuppressWarnings("restricted")
    public void combine(
            Operator op,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            long bytes) {
        Operator.Custom custom = requireNonNull(op.body());
        long recordBytes = (long) custom.recordLength() * custom.type().byteSize();
        long tileBytes = Math.max(1, TILE_BYTES / recordBytes) * recordBytes;
        tiles = Staging.atLeast(tiles, 2 * tileBytes);
        long tile = tiles.address();
        for (long done = 0; done < bytes; done += tileBytes) {
            long part = Math.min(tileBytes, bytes - done);
            left.copyTo(leftAt + done, tile, part);
            right.copyTo(rightAt + done, tile + tileBytes, part);
            try (Arena call = Arena.ofConfined()) {
                custom.combiner()
                        .combine(
                                MemorySegment.ofAddress(tile).reinterpret(part, call, null),
                                MemorySegment.ofAddress(tile + tileBytes).reinterpret(part, call, null));
            } catch (Throwable thrown) {
                throw new CombinerException(thrown);
            }
            target.copyFrom(tile, targetAt + done, part);
        }
    }

    public void close() {
        Staging.giveBack(tiles);
        tiles = null;
    }
}
