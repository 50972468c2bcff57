package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Selection;
import io.jccl.internal.memory.Staging;

/** Reduces rows of one rank's memory into a target, as a collective would if the target and each row were a rank's. */
public final class LocalReduction {
    /** So many elements are taken through all rows at once, where their partial results are wider than they are. */
    private static final int STRIP_ELEMENTS = 1024;

    /** The longest stretch that is given to a kernel, which counts bytes in an {@code int}. */
    private static final int STRETCH_BYTES = 1 << 20;

    private static final ThreadLocal<Tiles> TILES = ThreadLocal.withInitial(Tiles::new);

    private final DataType type;
    private final Region rows;
    private final int rowCount;
    private final Region target;
    private final Tiles tiles = TILES.get();

    /** Each of the rows is as long as the target. There is at least one. */
    public LocalReduction(DataType type, Region rows, int rowCount, Region target) {
        this.type = type;
        this.rows = rows;
        this.rowCount = rowCount;
        this.target = target;
    }

    public void run(Operator op) {
        if (op.isCustom()) {
            byCombiner(op);
        } else if (Types.isHalf(type) && rowCount > 1) {
            inFloats(Kernel.of(type, op.kind()));
        } else if (op.kind() == Operator.Kind.AVG && !Types.isFloating(type)) {
            integerMeans();
        } else {
            byKernel(Kernel.of(type, op.kind()));
        }
    }

    private void byCombiner(Operator op) {
        RecordReducer reducer = new RecordReducer();
        try {
            for (int row = 0; row < rowCount; row++) {
                reducer.combine(op, target, 0, rows, startOf(row), target, 0, target.bytes());
            }
        } finally {
            reducer.close();
        }
    }

    private void byKernel(Kernel kernel) {
        boolean addsDoubles = type == DataType.FLOAT64 && kernel.kind == Operator.Kind.SUM;
        for (int row = 0; row < rowCount; row++) {
            if (addsDoubles && Selection.tryAddDoubles(rows, startOf(row), target)) {
                continue;
            }
            for (long at = 0; at < target.bytes(); at += STRETCH_BYTES) {
                int bytes = (int) Math.min(STRETCH_BYTES, target.bytes() - at);
                kernel.combine(tiles, target, at, rows, startOf(row) + at, target, at, bytes, divisor(kernel, row));
            }
        }
    }

    /** For 16-bit floats, which are rounded only after the last of two or more rows. */
    private void inFloats(Kernel kernel) {
        Staging block = Staging.borrow(STRIP_ELEMENTS * Float.BYTES);
        try {
            for (long at = 0; at < target.bytes(); at += STRIP_ELEMENTS * Short.BYTES) {
                int bytes = (int) Math.min(STRIP_ELEMENTS * Short.BYTES, target.bytes() - at);
                for (int row = 0; row < rowCount; row++) {
                    boolean first = row == 0;
                    boolean last = row == rowCount - 1;
                    kernel.accumulate(
                            tiles,
                            (first ? 0 : Kernel.WIDE_LEFT) | (last ? 0 : Kernel.WIDE_TARGET),
                            first ? target : Region.ADDRESSES,
                            first ? at : block.address(),
                            rows,
                            startOf(row) + at,
                            last ? target : Region.ADDRESSES,
                            last ? at : block.address(),
                            bytes,
                            divisor(kernel, row));
                }
            }
        } finally {
            Staging.giveBack(block);
        }
    }

    private void integerMeans() {
        Kernel add = Kernel.of(DataType.INT64, Operator.Kind.SUM);
        long stripBytes = (long) STRIP_ELEMENTS * Types.wideBytes(type);
        Staging block = Staging.borrow(2 * stripBytes);
        long sums = block.address();
        long addends = sums + stripBytes;
        try {
            for (long at = 0; at < target.bytes(); at += (long) STRIP_ELEMENTS * type.byteSize()) {
                int count = (int) Math.min(STRIP_ELEMENTS, (target.bytes() - at) / type.byteSize());
                int bytes = count * Types.wideBytes(type);
                IntegerMeans.widen(tiles, type, target, at, sums, count);
                for (int row = 0; row < rowCount; row++) {
                    IntegerMeans.widen(tiles, type, rows, startOf(row) + at, addends, count);
                    add.combine(
                            tiles, Region.ADDRESSES, sums, Region.ADDRESSES, addends, Region.ADDRESSES, sums, bytes, 1);
                }
                IntegerMeans.finish(tiles, type, sums, target, at, count, rowCount + 1);
            }
        } finally {
            Staging.giveBack(block);
        }
    }

    private long startOf(int row) {
        return row * target.bytes();
    }

    private int divisor(Kernel kernel, int row) {
        return kernel.kind == Operator.Kind.AVG && row == rowCount - 1 ? rowCount + 1 : 1;
    }
}
