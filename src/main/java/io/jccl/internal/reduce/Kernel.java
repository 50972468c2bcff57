package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/**
 * One built-in operation on one type, over memory of any kind. It works through {@link Tiles}, until the Vector API has
 * been found faster. The bits are the same either way.
 */
public final class Kernel {
    /** Flags for the operands of halves that are partial results, and so are held as floats. */
    public static final int WIDE_LEFT = 1;

    public static final int WIDE_RIGHT = 2;
    public static final int WIDE_TARGET = 4;

    private static final int KINDS = Operator.Kind.values().length;
    private static final @Nullable Kernel[] KERNELS = new Kernel[DataType.values().length * KINDS];

    final DataType type;
    final Operator.Kind kind;
    final VectorTier vectors;
    private final int elementShift;

    /** Made on first use, which a program of scalars never gets to. It has no state, so a race merely makes it twice. */
    private @Nullable TileLoop loop;

    private Kernel(DataType type, Operator.Kind kind) {
        this.type = type;
        this.kind = kind;
        this.elementShift = Integer.numberOfTrailingZeros(type.byteSize());
        this.vectors = new VectorTier(type, kind);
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
    @OutOfLine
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
        VectorKernel vector = Vectors.USABLE ? vectors.kernelFor(this, left, right, target, bytes) : null;
        boolean timed = vector != null && tiles.pace.isDue(bytes);
        long startNanos = timed ? System.nanoTime() : 0;
        int done = vector == null ? 0 : vector.combine(left, leftAt, right, rightAt, target, targetAt, bytes, divisor);
        if (timed && tiles.pace.hasCollapsed(done, System.nanoTime() - startNanos)) {
            vectors.suspend(this, vector);
        }
        if (done < bytes) {
            combineTiles(
                    tiles, left, leftAt + done, right, rightAt + done, target, targetAt + done, bytes - done, divisor);
        }
    }

    /** The same for halves, of which the operands in {@code wide} are floats. {@code bytes} counts halves. */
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
        Tiles.Tile leftFloats = tiles.left(DataType.FLOAT32);
        Tiles.Tile rightFloats = tiles.right(DataType.FLOAT32);
        for (int done = 0; done < bytes; done += Halves.TILE_BYTES) {
            int count = Math.min(Halves.TILE_BYTES, bytes - done) / Short.BYTES;
            Halves.load(
                    tiles,
                    (wide & WIDE_LEFT) != 0 ? DataType.FLOAT32 : type,
                    left,
                    leftAt,
                    done / Short.BYTES,
                    leftFloats,
                    count);
            Halves.load(
                    tiles,
                    (wide & WIDE_RIGHT) != 0 ? DataType.FLOAT32 : type,
                    right,
                    rightAt,
                    done / Short.BYTES,
                    rightFloats,
                    count);
            loop().combine(leftFloats.array, rightFloats.array, count, divisor);
            Halves.store(
                    tiles,
                    (wide & WIDE_TARGET) != 0 ? DataType.FLOAT32 : type,
                    leftFloats,
                    target,
                    targetAt,
                    done / Short.BYTES,
                    count);
        }
    }

    /** Finishes an average whose last step did not. Not for halves. */
    public void divide(Tiles tiles, Region sums, long offsetBytes, long bytes, int divisor) {
        Tiles.Tile tile = tiles.left(type);
        for (long done = 0; done < bytes; done += Tiles.BYTES) {
            int part = (int) Math.min(Tiles.BYTES, bytes - done);
            tile.load(sums, offsetBytes + done, part);
            loop().divide(tile.array, part >> elementShift, divisor);
            tile.store(sums, offsetBytes + done, part);
        }
    }

    @OutOfLine
    void combineTiles(
            Tiles tiles,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            int bytes,
            int divisor) {
        if (type == DataType.FLOAT16 || (type == DataType.BFLOAT16 && bytes % Integer.BYTES != 0)) {
            accumulate(tiles, 0, left, leftAt, right, rightAt, target, targetAt, bytes, divisor);
            return;
        }
        DataType lanes = type == DataType.BFLOAT16 ? BrainFloatPairs.LANES : type;
        Tiles.Tile leftTile = tiles.left(lanes);
        Tiles.Tile rightTile = tiles.right(lanes);
        for (int done = 0; done < bytes; done += Tiles.BYTES) {
            int part = Math.min(Tiles.BYTES, bytes - done);
            leftTile.load(left, leftAt + done, part);
            rightTile.load(right, rightAt + done, part);
            if (type == DataType.BFLOAT16) {
                BrainFloatPairs.combine(tiles, loop(), part / Integer.BYTES, divisor);
            } else {
                loop().combine(leftTile.array, rightTile.array, part >> elementShift, divisor);
            }
            leftTile.store(target, targetAt + done, part);
        }
    }

    private TileLoop loop() {
        if (loop == null) {
            loop = Types.isHalf(type)
                    ? of(DataType.FLOAT32, kind).loop()
                    : (TileLoop) Specialiser.copyOf(
                            Types.isFloating(type) ? "FloatingLoop" : "IntegerLoop",
                            new Specialiser.Constants(type, kind, 0));
        }
        return loop;
    }
}
