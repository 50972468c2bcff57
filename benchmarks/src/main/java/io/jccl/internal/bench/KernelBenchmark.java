package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.internal.memory.Region;
import io.jccl.internal.reduce.Kernel;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.reduce.Tiles;
import io.jccl.internal.reduce.Types;
import io.jccl.internal.reduce.Vectors;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code jccl bench kernels}: the rate of each reduction kernel beside that of a copy, on rank 0. The operands fit in the
 * first-level cache, where a loop that the JIT has not vectorised falls far behind the copy.
 */
final class KernelBenchmark {
    static final String NAME = "kernels";
    static final String USUAL_TYPES = "int8,int32,int64,bfloat16,float,double";
    static final List<BenchOp> USUAL_OPS = List.of(BenchOp.SUM, BenchOp.MAX);

    private static final int BYTES = 8 << 10;
    private static final int CALLS_IN_A_BATCH = 100;
    private static final long SETTLED_NANOS = 300_000_000;
    private static final long MAX_NANOS = 5_000_000_000L;

    /** Rates are of the result's bytes. The vector rate is null if there is no such kernel, or if it lost to the loops. */
    record Figures(
            ElementType type,
            BenchOp redop,
            double copyGbPerS,
            double plainGbPerS,
            @Nullable Double vectorGbPerS,
            List<String> slow,
            long wrong) {}

    record KernelReport(
            int formatVersion, String test, Report.Environment environment, List<Figures> rows, long wrong) {}

    private static final List<Column<Figures>> COLUMNS = List.of(
            new Column<>("", "type", "", 9, Figures::type),
            new Column<>("", "redop", "", 6, Figures::redop),
            new Column<>("", "copy", "(GB/s)", 8, Figures::copyGbPerS),
            new Column<>("", "plain", "(GB/s)", 8, Figures::plainGbPerS),
            new Column<>("", "vector", "(GB/s)", 8, Figures::vectorGbPerS),
            new Column<>("", "slow", "", 12, row -> row.slow.isEmpty() ? "-" : String.join(",", row.slow)),
            Column.wrong("", Figures::wrong));

    private final Communicator world;
    private final RunSettings settings;
    private final Tiles tiles = new Tiles();

    KernelBenchmark(Communicator world, RunSettings settings) {
        this.world = world;
        this.settings = settings;
    }

    /** Returns whether every result was right. A slow kernel is only flagged, because a busy machine can make one look so. */
    boolean run(Report.Environment environment, PrintWriter out, @Nullable Path reportPath) {

        SuiteTable<Figures> table =
                new SuiteTable<>(world, out, reportPath, COLUMNS, NAME + ": " + BYTES + " bytes, on rank 0");
        List<Figures> rows = new ArrayList<>();
        for (ElementType type : settings.types()) {
            for (BenchOp op : settings.ops()) {
                if (world.rank() == 0 && op.accepts(type)) {
                    rows.add(measure(type, op));
                    table.print(rows.getLast());
                }
                // One long wait at the end would look like a stall.
                world.barrier();
            }
        }
        if (!Vectors.USABLE) {
            table.printLine("# No vector kernels: " + Vectors.obstacle());
        }
        long wrong = world.allReduce(rows.stream().mapToLong(Figures::wrong).sum(), ReduceOp.SUM);
        return table.finish(wrong, new KernelReport(Report.FORMAT_VERSION, NAME, environment, rows, wrong));
    }

    /**
     * Whether a plain loop is too far behind the copy to have been vectorised. Even vectorised, 16-bit floats take several
     * passes, and comparing narrow integers takes a dozen operations.
     */
    static boolean isPlainSlow(ElementType type, BenchOp op, double gbPerS, double copyGbPerS) {
        boolean comparesNarrow = type.byteSize() < Integer.BYTES && (op == BenchOp.MIN || op == BenchOp.MAX);
        return gbPerS < copyGbPerS / (Types.isHalf(type.dataType) ? 50 : comparesNarrow ? 20 : 4);
    }

    static boolean isVectorSlow(ElementType type, double gbPerS, double copyGbPerS) {
        return gbPerS < copyGbPerS / (Types.isHalf(type.dataType) ? 20 : 5);
    }

    private Figures measure(ElementType type, BenchOp op) {
        Kernel kernel = Kernel.of(
                type.dataType, Operator.forType(op.reduceOp(), type.dataType).kind());
        Region left = Region.of(Arena.ofAuto().allocate(BYTES, 64));
        Region right = Region.of(Arena.ofAuto().allocate(BYTES, 64));
        Region array = Region.of(Types.newArray(type.dataType, BYTES / type.byteSize()));
        // Each form works in place on the memory that it reaches without copies. The zeros stay zeros.
        Runnable plain = () -> kernel.combinePlainly(tiles, array, 0, right, 0, array, 0, BYTES, 1);
        Runnable vector = () -> kernel.combine(tiles, left, 0, right, 0, left, 0, BYTES, 1);

        double copyRate = gbPerS(() -> Region.copy(right, 0, left, 0, BYTES));
        double plainRate = gbPerS(plain);
        Double vectorRate = kernel.warmUpVectors() ? gbPerS(vector) : null;
        List<String> slow = new ArrayList<>();
        if (isPlainSlow(type, op, plainRate, copyRate)) {
            slow.add("plain");
        }
        if (kernel.hasVectorForm() && (vectorRate == null || isVectorSlow(type, vectorRate, copyRate))) {
            slow.add("vector");
        }
        try {
            long wrong = wrongResults(type, op, plain, array, right) + wrongResults(type, op, vector, left, right);
            return new Figures(type, op, copyRate, plainRate, vectorRate, slow, wrong);
        } finally {
            // The kernels reach native memory by address alone.
            Reference.reachabilityFence(left);
            Reference.reachabilityFence(right);
        }
    }

    /** The rate of the best batch. Unless {@code --batches} is given, batches run until the best has stopped improving. */
    private double gbPerS(Runnable call) {
        int calls = settings.iterations() == null ? CALLS_IN_A_BATCH : settings.iterations();
        Integer batches = settings.batches();
        long leastNanos = Long.MAX_VALUE;
        long firstNanos = System.nanoTime();
        long improvedNanos = firstNanos;
        for (int batch = 0; batches == null ? !isSettled(firstNanos, improvedNanos) : batch < batches; batch++) {
            long startNanos = System.nanoTime();
            for (int i = 0; i < calls; i++) {
                call.run();
            }
            long nanos = Math.max(1, System.nanoTime() - startNanos);
            improvedNanos = nanos < 0.9 * (double) leastNanos ? startNanos : improvedNanos;
            leastNanos = Math.min(leastNanos, nanos);
        }
        return (double) BYTES * calls / (double) leastNanos;
    }

    private static boolean isSettled(long firstNanos, long improvedNanos) {
        long now = System.nanoTime();
        return now - firstNanos > MAX_NANOS || (now - improvedNanos > SETTLED_NANOS && !Jit.isCompiling());
    }

    /** Runs an in-place call once on small whole numbers. Returns 1 if its result is wrong, and otherwise 0. */
    private static long wrongResults(ElementType type, BenchOp op, Runnable call, Region left, Region right) {
        MemorySegment first = Arena.ofAuto().allocate(BYTES, Long.BYTES);
        MemorySegment expected = Arena.ofAuto().allocate(BYTES, Long.BYTES);
        for (int i = 0; i < BYTES / type.byteSize(); i++) {
            type.store(first, i, i % 7, 1);
            type.store(right.segment(), i, i % 5, 1);
            type.store(expected, i, op.combine(type, i % 7, i % 5), 1);
        }
        left.segment().copyFrom(first);
        call.run();
        return left.segment().mismatch(expected) < 0 ? 0 : 1;
    }
}
