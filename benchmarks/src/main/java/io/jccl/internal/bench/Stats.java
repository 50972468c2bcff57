package io.jccl.internal.bench;

import java.util.List;
import java.util.stream.DoubleStream;

/** Statistics of one value or more. */
public final class Stats {
    private Stats() {}

    public static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The median time of one side. Each round has a time for each side. */
    public static double median(List<double[]> rounds, int side) {
        return median(rounds.stream().mapToDouble(round -> round[side]));
    }

    /** The median, over the rounds, of one side's time over the first side's. */
    static double medianRatio(List<double[]> rounds, int side) {
        return median(rounds.stream().mapToDouble(round -> round[side] / round[0]));
    }

    public static double geometricMean(DoubleStream values) {
        return Math.exp(values.map(Math::log).average().orElseThrow());
    }

    /** How much of the shorter of two activities vanished when they ran together, from 0 to 1. */
    static double fractionHidden(double firstAlone, double secondAlone, double together) {
        return Math.clamp((firstAlone + secondAlone - together) / Math.min(firstAlone, secondAlone), 0.0, 1.0);
    }
}
