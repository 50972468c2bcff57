package io.jccl.internal.bench;

import java.util.List;

/**
 * A kind of measurement, with its table.
 *
 * @param <R> the figures of one row, which go into the JSON report as they are
 */
interface Experiment<R> {
    /** Those after the five that describe the row. */
    List<Column<R>> columns();

    R measure(BenchCase row);

    Summary summarize(List<R> rows);

    /** The figures of a whole run, which go into the JSON report as they are. */
    interface Summary {
        List<String> footer();
    }
}
