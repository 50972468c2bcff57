package io.jccl.internal.profile;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The rows of all ranks, combined on rank 0, and their layout as text. */
final class ProfileTable {
    private static final List<String> HEADINGS =
            List.of("label", "call", "count", "bytes", "least s", "mean s", "most s", "waiting", "for rank");
    private static final int TEXT_COLUMNS = 2;

    /** One row's figures, by rank. */
    private static final class Line {
        final long[] calls;
        final long[] nanos;
        final long[] idleNanos;

        /** The longest that any one rank has waited for each. */
        final long[] awaitedNanos;

        long bytes;

        Line(int ranks) {
            calls = new long[ranks];
            nanos = new long[ranks];
            idleNanos = new long[ranks];
            awaitedNanos = new long[ranks];
        }

        long totalNanos() {
            return LongStream.of(nanos).sum();
        }

        /**
         * In a tree or a ring most ranks wait for a neighbour that is itself waiting. So the late rank is the one that is waited for
         * longest beyond its own waiting.
         */
        int lateRank() {
            return IntStream.range(0, calls.length)
                    .filter(rank -> awaitedNanos[rank] > 0)
                    .boxed()
                    .max(Comparator.comparingLong(rank -> awaitedNanos[rank] - idleNanos[rank]))
                    .orElse(Row.NO_PEER);
        }
    }

    private final int ranks;
    private final Map<Row.Key, Line> lines = new LinkedHashMap<>();
    private final BitSet reported = new BitSet();
    private long runNanos;

    ProfileTable(int ranks) {
        this.ranks = ranks;
    }

    void add(int rank, Row row) {
        Line line = lines.computeIfAbsent(Rows.bounded(row.key, lines), _ -> new Line(ranks));
        line.calls[rank] += row.calls;
        line.bytes += row.bytes;
        line.nanos[rank] += row.nanos();
        line.idleNanos[rank] += row.idleNanos();
        for (int i = 0; i < Row.MAX_PEERS; i++) {
            if (row.peers[i] != Row.NO_PEER) {
                line.awaitedNanos[row.peers[i]] = Math.max(line.awaitedNanos[row.peers[i]], row.idleNanosByPeer[i]);
            }
        }
    }

    void addRun(int rank, long nanos) {
        reported.set(rank);
        runNanos += nanos;
    }

    boolean isComplete() {
        return reported.cardinality() == ranks;
    }

    String format() {
        List<List<String>> cells = new ArrayList<>(List.of(HEADINGS));
        lines.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().totalNanos()))
                .forEach(entry -> cells.add(cellsOf(entry.getKey(), entry.getValue())));
        long inLibraryNanos =
                lines.values().stream().mapToLong(Line::totalNanos).sum();
        return "jccl profile of " + (isComplete() ? "" : reported.cardinality() + " of ") + ranks
                + (ranks == 1 ? " rank: " : " ranks: ") + percent(inLibraryNanos, runNanos) + " of the run's "
                + seconds((double) runNanos / Math.max(1, reported.cardinality())) + " s was spent in jccl\n"
                + aligned(cells);
    }

    private List<String> cellsOf(Row.Key key, Line line) {
        LongSummaryStatistics nanos = IntStream.range(0, ranks)
                .filter(rank -> line.calls[rank] > 0 || line.nanos[rank] > 0)
                .mapToLong(rank -> line.nanos[rank])
                .summaryStatistics();
        int late = line.lateRank();
        return List.of(
                key.label().isEmpty() ? "-" : key.label().replaceAll("\\p{Cntrl}", " "),
                key.call(),
                Long.toString(LongStream.of(line.calls).max().orElse(0)),
                Long.toString(line.bytes),
                seconds((double) (nanos.getCount() == 0 ? 0 : nanos.getMin())),
                seconds(nanos.getAverage()),
                seconds((double) (nanos.getCount() == 0 ? 0 : nanos.getMax())),
                percent(LongStream.of(line.idleNanos).sum(), nanos.getSum()),
                late == Row.NO_PEER ? "-" : Integer.toString(late));
    }

    private static String aligned(List<List<String>> cells) {
        int[] widths = IntStream.range(0, HEADINGS.size())
                .map(column -> cells.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        StringBuilder text = new StringBuilder();
        for (List<String> row : cells) {
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                text.append(column == 0 ? "" : "  ").append(column < TEXT_COLUMNS ? cell + padding : padding + cell);
            }
            text.append('\n');
        }
        return text.toString();
    }

    private static String seconds(double nanos) {
        return String.format(Locale.ROOT, "%.6f", nanos / 1e9);
    }

    private static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.1f%%", whole == 0 ? 0 : 100.0 * part / whole);
    }
}
