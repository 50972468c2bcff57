package io.jccl.internal.bench;

import java.util.stream.DoubleStream;

/** Statistics of one value or more. */
public final class Stats {
    private Stats() {}

    public static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static double geometricMean(DoubleStream values) {
        return Math.exp(values.map(Math::log).average().orElseThrow());
    }

    /** How much of the shorter of two activities vanished when they ran together, from 0 to 1. */
    static double fractionHidden(double firstAlone, double secondAlone, double together) {
        return Math.clamp((firstAlone + secondAlone - together) / Math.min(firstAlone, secondAlone), 0.0, 1.0);
    }
}
