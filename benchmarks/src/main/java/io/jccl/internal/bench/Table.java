package io.jccl.internal.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingInt;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Prints nccl-tests' table a row at a time. Every other line starts with {@code #}. */
final class Table<R> {
    private static final List<Column<Row<?>>> LEADING = List.of(
            new Column<>("", "size", "(B)", 11, Row::sizeBytes),
            new Column<>("", "count", "(elements)", 11, Row::count),
            new Column<>("", "type", "", 8, Row::type),
            new Column<>("", "redop", "", 6, Row::redop),
            new Column<>("", "root", "", 5, Row::root));

    private final PrintWriter out;
    private final List<Column<Row<R>>> columns;

    Table(PrintWriter out, List<Column<R>> figures) {
        this.out = out;
        this.columns = Stream.concat(
                        LEADING.stream().map(column -> column.<Row<R>>of(row -> row)),
                        figures.stream().map(column -> column.<Row<R>>of(Row::figures)))
                .toList();
    }

    void comment(String text) {
        print("# " + text);
    }

    void heading() {
        StringBuilder groups = new StringBuilder();
        columns.stream()
                .collect(groupingBy(Column::group, LinkedHashMap::new, summingInt(column -> column.width() + 1)))
                .forEach((group, width) -> {
                    int margin = Math.max(0, width - group.length());
                    groups.repeat(' ', margin - margin / 2).append(group).repeat(' ', margin / 2);
                });
        print("#" + groups.substring(1));
        print("#" + line(column -> column.pad(column.title())).substring(1));
        print("#" + line(column -> column.pad(column.unit())).substring(1));
    }

    void row(Row<R> row) {
        print(line(column -> column.cell(row)));
    }

    private String line(Function<Column<Row<R>>, String> cell) {
        return columns.stream().map(cell).collect(joining());
    }

    private void print(String line) {
        out.println(line.stripTrailing());
        out.flush();
    }
}
