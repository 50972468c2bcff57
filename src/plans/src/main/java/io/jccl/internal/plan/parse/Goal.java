package io.jccl.internal.plan.parse;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result that a plan's {@code collective} promises. */
public enum Goal {
    ALL_REDUCE,
    ALL_GATHER,
    REDUCE_SCATTER,
    ALL_TO_ALL,
    BROADCAST,
    SEND_RECV,
    /** A {@code test} fragment, or any other word: there is no result to check. */
    NONE;

    public boolean reduces() {
        return this == ALL_REDUCE || this == REDUCE_SCATTER;
    }

    static Goal named(String word) {
        String letters = word.replaceAll("[-_\\s]", "");
        return Stream.of(values())
                .filter(goal -> goal.name().replace("_", "").equalsIgnoreCase(letters))
                .findFirst()
                .orElse(NONE);
    }

    /** Says why these chunk counts do not fit this collective; null if they do. */
    @Nullable
    String objectionTo(int inputChunks, int outputChunks, int ranks) {
        if (this == NONE) {
            return null;
        } else if (inputChunks == 0) {
            return "input_chunks of at least 1";
        }
        return switch (this) {
            case ALL_GATHER -> outputChunks == ranks * inputChunks ? null : "output_chunks = ranks × input_chunks";
            case REDUCE_SCATTER -> inputChunks == ranks * outputChunks ? null : "input_chunks = ranks × output_chunks";
            case ALL_TO_ALL ->
                inputChunks == outputChunks && inputChunks % ranks == 0
                        ? null
                        : "equal chunk counts, a multiple of the ranks";
            default -> inputChunks == outputChunks ? null : "output_chunks = input_chunks";
        };
    }
}
