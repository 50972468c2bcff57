package io.jccl.internal.bench.reproduce;

import java.util.Locale;

/** What a case must reach: a geometric mean (NaN if nothing), and a floor for every size (0 if none). */
record Target(String name, double mean, double floor, String text) {
    private static final double KEPT_SHARE = 0.85;

    /** Reads "CASE MEAN FLOOR". A dash is no demand; another case as MEAN asks to stay within 15% of its figure. */
    static Target parse(String line, Results results) {
        String[] words = line.split(" ", -1);
        if (words[1].equals("-")) {
            return new Target(words[0], Double.NaN, 0, "none");
        } else if (Character.isLetter(words[1].charAt(0))) {
            double mean = KEPT_SHARE * results.reports(words[1]).meanRatio("out_of_place");
            String text =
                    String.format(Locale.ROOT, "%s (%.0f%% of %s)", Tables.decimal(mean), 100 * KEPT_SHARE, words[1]);
            return new Target(words[0], mean, 0, text);
        }
        double mean = Double.parseDouble(words[1]);
        return words[2].equals("-")
                ? new Target(words[0], mean, 0, words[1])
                : new Target(words[0], mean, Double.parseDouble(words[2]), words[1] + ", least " + words[2]);
    }

    String verdict(double measuredMean, double least) {
        if (Double.isNaN(mean) || Double.isNaN(measuredMean)) {
            return Tables.NOTHING;
        }
        return Tables.verdict(measuredMean >= mean && least >= floor);
    }
}
