package io.jccl.internal.bench.reproduce;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Lines over the sizes, on two log axes. */
final class Plot {
    private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);

    private final XYSeriesCollection lines = new XYSeriesCollection();
    private final XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();

    /** Leaves out the sizes that have no figure, and a line that has none. */
    void add(String name, Color color, IntToDoubleFunction bySizeIndex) {
        XYSeries line = new XYSeries(name);
        for (int index = 0; index < PublishedSize.ALL.size(); index++) {
            double value = bySizeIndex.applyAsDouble(index);
            if (value > 0) {
                line.add((double) PublishedSize.ALL.get(index).bytes(), value);
            }
        }
        if (!line.isEmpty()) {
            renderer.setSeriesPaint(lines.getSeriesCount(), color);
            renderer.setSeriesStroke(lines.getSeriesCount(), new BasicStroke(2));
            lines.addSeries(line);
        }
    }

    void save(Path file, String title, String unit) throws IOException {
        double least = lines.getRangeLowerBound(false) / 1.3;
        double most = lines.getRangeUpperBound(false) * 1.3;
        List<NumberTick> sizes = PublishedSize.ALL.stream()
                .map(size -> tick((double) size.bytes(), size.label(), TextAnchor.TOP_CENTER))
                .toList();
        XYPlot plot = new XYPlot(
                lines,
                axis(
                        "size",
                        PublishedSize.ALL.getFirst().bytes() / 2.0,
                        PublishedSize.ALL.getLast().bytes() * 2.0,
                        sizes),
                axis(unit, least, most, roundTicks(least, most)),
                renderer);
        JFreeChart chart = new JFreeChart(title, FONT.deriveFont(Font.BOLD, 16), plot, true);
        chart.setBackgroundPaint(Color.WHITE);
        chart.setPadding(new RectangleInsets(4, 4, 4, 16));
        chart.getLegend().setItemFont(FONT);
        ChartUtils.saveChartAsPNG(file.toFile(), chart, 720, 440);
    }

    /** Powers of ten, and 2 and 5 times them where there is room. */
    private static List<NumberTick> roundTicks(double least, double most) {
        List<NumberTick> ticks = new ArrayList<>();
        for (int power = (int) Math.floor(Math.log10(least)); power <= Math.log10(most); power++) {
            for (int digit : most / least > 1000 ? List.of(1) : List.of(1, 2, 5)) {
                BigDecimal value = BigDecimal.valueOf(digit, -power);
                if (value.doubleValue() >= least && value.doubleValue() <= most) {
                    ticks.add(tick(value.doubleValue(), value.toPlainString(), TextAnchor.CENTER_RIGHT));
                }
            }
        }
        return ticks;
    }

    private static NumberTick tick(double value, String label, TextAnchor anchor) {
        return new NumberTick(value, label, anchor, TextAnchor.CENTER, 0);
    }

    private static LogAxis axis(String label, double least, double most, List<NumberTick> ticks) {
        LogAxis axis = new LogAxis(label) {
            private static final long serialVersionUID = 1;

            @Override
            public List<NumberTick> refreshTicks(
                    Graphics2D canvas, AxisState state, Rectangle2D area, RectangleEdge edge) {
                return ticks;
            }
        };
        axis.setRange(least, most);
        axis.setLabelFont(FONT);
        axis.setTickLabelFont(FONT);
        return axis;
    }
}
