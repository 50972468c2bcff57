package io.jccl.internal.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Expands the settings into the table's rows. */
final class RowSeries {
    private RowSeries() {}

    /** One series for each type, op and root; a series runs through the sizes. */
    static List<List<BenchCase>> series(RunSettings settings, int ranks) {
        if (settings.collective() == TimedCollective.PING_PONG && ranks % 2 == 1) {
            throw new UsageException("pingpong pairs the ranks off, so it needs an even number, not " + ranks);
        }
        if (settings.plan() != null) {
            settings.plan().requireRanks(ranks);
        }
        List<Integer> roots = roots(settings, ranks);
        List<List<BenchCase>> series = new ArrayList<>();
        for (ElementType type : settings.types()) {
            for (BenchOp op : settings.ops()) {
                if (op.accepts(type)) {
                    roots.forEach(root -> series.add(sizes(settings, type, op, root, ranks)));
                }
            }
        }
        if (series.isEmpty()) {
            throw new UsageException("-o " + Choices.list(settings.ops()) + " needs an integer type, such as -d int32");
        }
        return series;
    }

    private static List<Integer> roots(RunSettings settings, int ranks) {
        Integer root = settings.root();
        if (root != null && root >= ranks) {
            throw new UsageException("-r cannot be " + root + "; valid: 0 to " + (ranks - 1) + ", all");
        }
        if (!settings.collective().shape.rooted()) {
            return List.of(BenchCase.NO_ROOT);
        }
        return root == null ? IntStream.range(0, ranks).boxed().toList() : List.of(root);
    }

    private static List<BenchCase> sizes(RunSettings settings, ElementType type, BenchOp op, int root, int ranks) {
        List<BenchCase> rows = settings.sizesBytes().stream()
                .map(bytes -> BenchCase.sized(settings.collective(), type, op, root, ranks, bytes))
                .map(row -> settings.plan() == null ? row : settings.plan().fit(row))
                .distinct()
                .toList();
        if (settings.buffers() == Buffers.HEAP && maxCount(rows) > Buffers.MAX_ARRAY_LENGTH) {
            throw new UsageException("no array holds " + maxCount(rows) + " elements: use --buffers offheap");
        }
        return rows;
    }

    static long maxCount(List<BenchCase> rows) {
        return rows.stream().mapToLong(BenchCase::wholeCount).max().orElseThrow();
    }
}
