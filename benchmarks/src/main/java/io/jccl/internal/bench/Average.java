package io.jccl.internal.bench;

import java.util.Arrays;
import java.util.List;

/** Whose time is shown, numbered as nccl-tests' {@code -a}. */
enum Average {
    RANK_ZERO("rank 0's"),
    MEAN("the ranks' mean"),
    LEAST("the fastest rank's"),
    GREATEST("the slowest rank's");

    final String description;

    Average(String description) {
        this.description = description;
    }

    static Average numbered(int number) {
        List<Average> all = List.of(values());
        if (number < 0 || number >= all.size()) {
            List<String> valid = all.stream()
                    .map(average -> all.indexOf(average) + " (" + average.description + ")")
                    .toList();
            throw new UsageException("-a cannot be " + number + "; valid: " + Choices.list(valid));
        }
        return all.get(number);
    }

    double of(long[] byRank) {
        var statistics = Arrays.stream(byRank).summaryStatistics();
        return switch (this) {
            case RANK_ZERO -> (double) byRank[0];
            case MEAN -> statistics.getAverage();
            case LEAST -> (double) statistics.getMin();
            case GREATEST -> (double) statistics.getMax();
        };
    }

    @Override
    public String toString() {
        return Choices.spell(this);
    }
}
