package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Applies an operator to regions of any kind. It belongs to one channel.
 *
 * <p>Kernels see addresses and plain arrays. Other memory passes through two tiles that stay in the first-level cache.
 */
public final class Reducer {
    private static final int TILE_BYTES = 8 << 10;
    private static final int CUSTOM_TILE_BYTES = 64 << 10;

    /** Below this a vector kernel gains nothing, and is not worth loading. */
    private static final int MIN_VECTOR_BYTES = 64;

    private DataType type = DataType.INT8;
    private Operator operator = Operator.SUM;
    private @Nullable Staging tiles;

    public void use(DataType type, Operator operator) {
        this.type = type;
        this.operator = operator;
    }

    /** Stores {@code left ∘ right} in {@code target}, which may be exactly either operand. */
    public void combine(
            Region left, long leftAt, Region right, long rightAt, Region target, long targetAt, long bytes) {
        Operator.Custom custom = operator.body();
        if (custom != null) {
            combineRecords(custom, left, leftAt, right, rightAt, target, targetAt, bytes);
        } else if (left.isAddressable() && right.isAddressable() && target.isAddressable()) {
            runKernel(left.address(leftAt), right.address(rightAt), target.address(targetAt), bytes);
        } else {
            long head = combineInArrays(left, leftAt, right, rightAt, target, targetAt, bytes);
            combineTiles(left, leftAt + head, right, rightAt + head, target, targetAt + head, bytes - head);
        }
    }

    /** Finishes an average. */
    public void divide(Region sums, long offsetBytes, long bytes, int divisor) {
        long tile = tiles(TILE_BYTES);
        for (long done = 0; done < bytes; done += TILE_BYTES) {
            long part = Math.min(TILE_BYTES, bytes - done);
            long address = reach(sums, offsetBytes + done, tile, part);
            long head =
                    wantsVectors(part) ? Kernels.vector(type, operator.kind()).divide(address, part, divisor) : 0;
            Kernels.scalar(type, operator.kind()).divide(address + head, part - head, divisor);
            if (!sums.isAddressable()) {
                sums.copyFrom(tile, offsetBytes + done, part);
            }
        }
    }

    public void close() {
        Staging.giveBack(tiles);
        tiles = null;
    }

    /** Returns the bytes done: none, unless whatever has no address is an array of the elements' own type. */
    private long combineInArrays(
            Region left, long leftAt, Region right, long rightAt, Region target, long targetAt, long bytes) {
        if (!wantsVectors(bytes) || !suitsVectors(left) || !suitsVectors(right) || !suitsVectors(target)) {
            return 0;
        }
        int arrays = (left.isAddressable() ? 0 : VectorKernel.LEFT_ARRAY)
                + (right.isAddressable() ? 0 : VectorKernel.RIGHT_ARRAY)
                + (target.isAddressable() ? 0 : VectorKernel.TARGET_ARRAY);
        return Kernels.vector(type, operator.kind(), arrays)
                .combine(left, leftAt, right, rightAt, target, targetAt, bytes);
    }

    private boolean suitsVectors(Region operand) {
        return operand.isAddressable() || operand.view().getClass() == Types.arrayClass(type);
    }

    private void combineTiles(
            Region left, long leftAt, Region right, long rightAt, Region target, long targetAt, long bytes) {
        long tile = tiles(TILE_BYTES);
        for (long done = 0; done < bytes; done += TILE_BYTES) {
            long part = Math.min(TILE_BYTES, bytes - done);
            long leftAddress = reach(left, leftAt + done, tile, part);
            long rightAddress = reach(right, rightAt + done, tile + TILE_BYTES, part);
            runKernel(leftAddress, rightAddress, target.isAddressable() ? target.address(targetAt + done) : tile, part);
            if (!target.isAddressable()) {
                target.copyFrom(tile, targetAt + done, part);
            }
        }
    }

    // The combiner gets copies: they are aligned, and whatever it does to them harms nobody's data.
    @SuppressWarnings("restricted")
    private void combineRecords(
            Operator.Custom custom,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            long bytes) {
        long recordBytes = (long) custom.recordLength() * type.byteSize();
        long tileBytes = Math.max(1, CUSTOM_TILE_BYTES / recordBytes) * recordBytes;
        long tile = tiles(tileBytes);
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

    private void runKernel(long left, long right, long target, long bytes) {
        long head = wantsVectors(bytes) ? Kernels.vector(type, operator.kind()).combine(left, right, target, bytes) : 0;
        if (head < bytes) {
            Kernels.scalar(type, operator.kind()).combine(left + head, right + head, target + head, bytes - head);
        }
    }

    // Halves get here only from plans, which round after every step.
    private boolean wantsVectors(long bytes) {
        return bytes >= MIN_VECTOR_BYTES && !Types.isHalf(type) && Vectors.USABLE;
    }

    /** The address of these bytes, or of a copy of them in {@code tile}. */
    private static long reach(Region region, long offsetBytes, long tile, long bytes) {
        if (region.isAddressable()) {
            return region.address(offsetBytes);
        }
        region.copyTo(offsetBytes, tile, bytes);
        return tile;
    }

    private long tiles(long bytesEach) {
        tiles = Staging.atLeast(tiles, 2 * bytesEach);
        return tiles.address();
    }
}
