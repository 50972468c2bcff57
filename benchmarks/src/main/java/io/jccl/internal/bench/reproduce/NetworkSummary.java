package io.jccl.internal.bench.reproduce;

import com.fasterxml.jackson.databind.JsonNode;
import io.jccl.internal.bench.Stats;
import io.jccl.internal.bench.reproduce.SavedRuns.Reports;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.data.category.DefaultCategoryDataset;

/** Writes the table and plot of {@code jccl bench wire}'s runs. Its arguments are the results' folder, and then the cases. */
public final class NetworkSummary {
    private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);

    /** For each layout, jccl's bar and then MPI's. */
    private static final List<Color> COLORS =
            List.of(new Color(0x0072b2), new Color(0xa6cee3), new Color(0xd55e00), new Color(0xf4c7a1));

    private final StringBuilder tables = new StringBuilder();
    private final DefaultCategoryDataset bars = new DefaultCategoryDataset();

    private NetworkSummary() {}

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        SavedRuns results = new SavedRuns(folder.resolve("runs"));
        NetworkSummary summary = new NetworkSummary();
        for (String name : List.of(args).subList(1, args.length)) {
            Reports reports = results.reports(name);
            if (!reports.runs().isEmpty()) {
                summary.add(name.replaceFirst("network-(\\d+)x(\\d+)", "$1 hosts × $2"), reports);
            }
        }
        if (!summary.tables.isEmpty()) {
            Files.writeString(folder.resolve("network.md"), summary.tables);
            System.out.print(summary.tables);
            summary.draw(folder.resolve("network-share.png"));
        }
    }

    private void add(String layout, Reports reports) {
        Map<String, List<Integer>> rowsByTest = new LinkedHashMap<>();
        JsonNode rows = reports.runs().getFirst().path("rows");
        for (int row = 0; row < rows.size(); row++) {
            rowsByTest
                    .computeIfAbsent(rows.path(row).path("test").asText(), _ -> new ArrayList<>())
                    .add(row);
        }
        tables.append("## " + layout + "\n\n")
                .append(
                        "| Collective | Share at 256 B, 16 KiB, 256 KiB, 2 MiB | Mean | Speed-up over Open MPI | Mean |\n")
                .append("|---|---|---|---|---|\n");
        IntToDoubleFunction share = row -> reports.median("/rows/" + row + "/share");
        IntToDoubleFunction ratio = row -> reports.median("/rows/" + row + "/ratio");
        rowsByTest.forEach((test, ofTest) -> {
            tables.append("| " + test + " | " + cells(ofTest, share) + " | " + cells(ofTest, ratio) + " |\n");
            bars.addValue(mean(ofTest, share), "jccl, " + layout, test);
            bars.addValue(mean(ofTest, share) / mean(ofTest, ratio), "Open MPI, " + layout, test);
        });
        tables.append("\n");
    }

    private static String cells(List<Integer> rows, IntToDoubleFunction figure) {
        return rows.stream()
                        .map(row -> Tables.decimal(figure.applyAsDouble(row)))
                        .collect(Collectors.joining(", ")) + " | " + Tables.decimal(mean(rows, figure));
    }

    private static double mean(List<Integer> rows, IntToDoubleFunction figure) {
        return Stats.geometricMean(rows.stream().mapToDouble(figure::applyAsDouble));
    }

    private void draw(Path file) throws IOException {
        JFreeChart chart = ChartFactory.createBarChart(
                "Share of the limit on the model network, mean from 256 B to 2 MiB", "", "limit / time", bars);
        chart.getTitle().setFont(FONT.deriveFont(Font.BOLD, 16));
        chart.getLegend().setItemFont(FONT);
        CategoryPlot plot = chart.getCategoryPlot();
        plot.setBackgroundPaint(Color.WHITE);
        plot.setRangeGridlinePaint(Color.GRAY);
        plot.getRangeAxis().setRange(0, 1);
        plot.getRangeAxis().setLabelFont(FONT);
        plot.getDomainAxis().setTickLabelFont(FONT);
        plot.getDomainAxis().setMaximumCategoryLabelWidthRatio(1.3f);
        BarRenderer renderer = (BarRenderer) plot.getRenderer();
        renderer.setBarPainter(new StandardBarPainter());
        renderer.setItemMargin(0);
        for (int series = 0; series < bars.getRowCount(); series++) {
            renderer.setSeriesPaint(series, COLORS.get(series % COLORS.size()));
        }
        ChartUtils.saveChartAsPNG(file.toFile(), chart, 900, 440);
    }
}
