package io.jccl.internal.bench;

import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A column of the table, under the heading of its group. A null value prints as N/A. */
record Column<R>(String group, String title, String unit, int width, Function<R, @Nullable Object> value) {
    static final String MICROS = "(us)";

    static <R> Column<R> time(String group, String title, Function<R, @Nullable Object> micros) {
        return new Column<>(group, title, MICROS, 9, micros);
    }

    static <R> Column<R> wrong(String group, Function<R, @Nullable Object> count) {
        return new Column<>(group, "#wrong", "", 6, count);
    }

    /** This column, of a part of a larger row that may be missing. */
    <W> Column<W> of(Function<W, @Nullable R> part) {
        return new Column<>(group, title, unit, width, whole -> {
            R row = part.apply(whole);
            return row == null ? null : value.apply(row);
        });
    }

    String cell(R row) {
        Object figure = value.apply(row);
        if (figure instanceof Double number) {
            // Short times need the third decimal: a small collective takes a fraction of a microsecond.
            int decimals = !unit.equals(MICROS) ? 2 : number < 10 ? 3 : number < 10_000 ? 2 : 0;
            return pad(decimal(number, decimals));
        }
        return pad(figure == null ? "N/A" : figure.toString());
    }

    String pad(String text) {
        return " ".repeat(1 + Math.max(0, width - text.length())) + text;
    }

    static String decimal(double number, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", number);
    }
}
