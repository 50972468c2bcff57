package io.jccl.internal.reduce;

import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/**
 * One built-in operation on one type, over memory of any kind. It runs a plain {@link Loop}, and copies operands
 * through {@link Tiles} where the loop cannot reach them. On native memory it may switch to the Vector API; see {@link
 * VectorTier}. Both give the same bits.
 */
public final class Kernel {
    /**
     * In a reduction of 16-bit floats, partial results are held as 32-bit floats. These flags say which operands are.
     */
    public static final int WIDE_LEFT = 1;

    public static final int WIDE_RIGHT = 2;
    public static final int WIDE_TARGET = 4;

    private static final int KINDS = Operator.Kind.values().length;
    private static final @Nullable Kernel[] KERNELS = new Kernel[DataType.values().length * KINDS];

    final DataType type;
    final Operator.Kind kind;
    final VectorTier vectors;
    private final DataType unit;
    private final Class<?> arrayClass;
    private final int unitShift;
    private final @Nullable HalfKernel halves;

    /**
     * Created on first use, so that a program that only reduces scalars never pays for it. A loop has no state, so it
     * does no harm if two threads each create one.
     */
    private @Nullable Loop loop;

    Kernel(DataType type, Operator.Kind kind) {
        this.type = type;
        this.kind = kind;
        this.unit = Loop.unitOf(type, kind);
        this.arrayClass = Types.arrayClass(unit);
        this.unitShift = Integer.numberOfTrailingZeros(unit.byteSize());
        this.halves = Types.isHalf(type) ? new HalfKernel(type, of(DataType.FLOAT32, kind)) : null;
        this.vectors = new VectorTier(this);
    }

    public static synchronized Kernel of(DataType type, Operator.Kind kind) {
        int index = type.ordinal() * KINDS + kind.ordinal();
        Kernel kernel = KERNELS[index];
        if (kernel == null) {
            kernel = new Kernel(type, kind);
            KERNELS[index] = kernel;
        }
        return kernel;
    }

    /** Stores {@code (left ∘ right) / divisor} in {@code target}, which may be exactly either operand. */
    public void combine(
            Tiles tiles,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            int bytes,
            int divisor) {
        int done = Vectors.USABLE && left.isAddressable() && right.isAddressable() && target.isAddressable()
                ? vectors.combine(
                        left.address(leftAt), right.address(rightAt), target.address(targetAt), bytes, divisor)
                : 0;
        if (done < bytes) {
            combinePlainly(
                    tiles, left, leftAt + done, right, rightAt + done, target, targetAt + done, bytes - done, divisor);
        }
    }

    /** As {@link #combine}, but never with the Vector API. */
    public void combinePlainly(
            Tiles tiles,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            int bytes,
            int divisor) {
        if (halves != null) {
            halves.combine(tiles, left, leftAt, right, rightAt, target, targetAt, bytes, divisor);
            return;
        }
        // A loop needs its right operand in native memory. Swapping the operands can save a copy, and changes no bit.
        boolean swaps =
                !isNative(right, rightAt) && (isNative(left, leftAt) || right.coincides(rightAt, target, targetAt));
        for (int done = 0; done < bytes; done += Tiles.BYTES) {
            combineTile(
                    tiles,
                    swaps ? right : left,
                    (swaps ? rightAt : leftAt) + done,
                    swaps ? left : right,
                    (swaps ? leftAt : rightAt) + done,
                    target,
                    targetAt + done,
                    Math.min(Tiles.BYTES, bytes - done),
                    divisor);
        }
    }

    /**
     * As {@link #combine}, for 16-bit floats. The operands flagged in {@code wide} are 32-bit; {@code bytes} is the
     * 16-bit size.
     */
    public void accumulate(
            Tiles tiles,
            int wide,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            int bytes,
            int divisor) {
        requireNonNull(halves).accumulate(tiles, wide, left, leftAt, right, rightAt, target, targetAt, bytes, divisor);
    }

    /** Turns sums into averages, for a schedule whose last step could not divide. Only for floats and doubles. */
    public void divide(Tiles tiles, Region sums, long offsetBytes, long bytes, int divisor) {
        Tiles.Tile tile = tiles.left(type);
        for (long done = 0; done < bytes; done += Tiles.BYTES) {
            int part = (int) Math.min(Tiles.BYTES, bytes - done);
            tile.load(sums, offsetBytes + done, part);
            divideTile(tile.array, part >> unitShift, divisor);
            tile.store(sums, offsetBytes + done, part);
        }
    }

    /** Whether this JVM can run this kernel with the Vector API, which cannot convert float16. */
    public boolean hasVectorForm() {
        return Vectors.USABLE && type != DataType.FLOAT16;
    }

    /** Chooses between vectors and plain loops now, for a benchmark. It takes seconds. Returns whether vectors won. */
    public boolean warmUpVectors() {
        return vectors.warmUpNow();
    }

    private static void divideTile(Object sums, int count, int divisor) {
        if (sums instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                doubles[i] /= divisor;
            }
        } else {
            float[] floats = (float[]) sums;
            for (int i = 0; i < count; i++) {
                floats[i] /= divisor;
            }
        }
    }

    private void combineTile(
            Tiles tiles,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            int bytes,
            int divisor) {
        // If the length is not a whole number of the loop's units,
        // the loop runs past the end. Only tiles have room for that.
        boolean whole = isWhole(bytes);
        long rightAddress =
                whole && isNative(right, rightAt) ? right.address(rightAt) : tiles.stage(right, rightAt, bytes);
        boolean direct = whole && target.liesIn(arrayClass) && isWhole(target.address(targetAt));
        Region results = direct ? target : tiles.left(unit).memory;
        long resultsAt = direct ? targetAt : 0;
        if (!left.coincides(leftAt, results, resultsAt)) {
            Region.copy(left, leftAt, results, resultsAt, bytes);
        }
        loop().combine(
                        requireNonNull(results.array()),
                        (int) (results.address(resultsAt) >> unitShift),
                        rightAddress,
                        (bytes >> unitShift) + (whole ? 0 : 1),
                        divisor);
        if (!direct) {
            Region.copy(results, 0, target, targetAt, bytes);
        }
    }

    private boolean isNative(Region operand, long offsetBytes) {
        return operand.isAddressable() && isWhole(operand.address(offsetBytes));
    }

    private boolean isWhole(long bytes) {
        return (bytes & ((1 << unitShift) - 1)) == 0;
    }

    private Loop loop() {
        Loop made = loop;
        if (made == null) {
            made = Specialiser.loopFor(type, kind);
            loop = made;
        }
        return made;
    }
}
