package io.jccl.internal.settings;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds what a misspelt word probably meant. */
public final class Spelling {
    private static final int LONGEST_COMPARED = 64;

    private Spelling() {}

    public static String nearest(String word, Collection<String> candidates) {
        String typed = word.strip().toLowerCase(Locale.ROOT);
        String compared = typed.substring(0, Math.min(typed.length(), LONGEST_COMPARED));
        return Collections.min(candidates, Comparator.comparingInt(candidate -> editDistance(compared, candidate)));
    }

    private static int editDistance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
