package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The output of a test whose rows are named cases. Rank 0 prints it, and writes the report. */
final class SuiteTable<T> {
    private final Communicator world;
    private final PrintWriter out;
    private final List<Column<T>> columns;
    private final @Nullable ReportFile reportFile;

    /** Collective. Checks that the report, if one is wanted, can be written, and prints the heading. */
    SuiteTable(Communicator world, PrintWriter out, @Nullable Path reportPath, List<Column<T>> columns, String title) {
        this.reportFile = reportPath == null ? null : new ReportFile(reportPath);
        if (reportFile != null) {
            reportFile.requireWritable(world);
        }
        this.world = world;
        this.out = out;
        this.columns = columns;
        printLine("# jccl bench " + title);
        printLine("#" + line(column -> column.pad(column.title())).substring(1));
        printLine("#" + line(column -> column.pad(column.unit())).substring(1));
    }

    void print(T row) {
        printLine(line(column -> column.cell(row)));
    }

    /** Collective. Returns whether every check passed. */
    boolean finish(long wrong, Record report) {
        printLine("# Wrong results : " + wrong + (wrong == 0 ? " OK" : " FAILED"));
        if (reportFile != null && world.rank() == 0) {
            reportFile.write(report);
        }
        world.barrier();
        return wrong == 0;
    }

    private String line(Function<Column<T>, String> cell) {
        return columns.stream().map(cell).collect(Collectors.joining());
    }

    void printLine(String line) {
        if (world.rank() == 0) {
            out.println(line.stripTrailing());
            out.flush();
        }
    }
}
