package io.jccl.internal.schedule;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The patterns of communication. The {@code V} and short forms are these with other counts. */
public enum Collective {
    BARRIER("barrier"),
    BROADCAST("broadcast"),
    ALL_REDUCE("allReduce"),
    REDUCE("reduce"),
    SCAN("scan"),
    EXCLUSIVE_SCAN("exclusiveScan"),
    REDUCE_SCATTER("reduceScatter"),
    SCATTER("scatter"),
    ALL_GATHER("allGather"),
    GATHER("gather"),
    ALL_TO_ALL("allToAll");

    private final String method;

    Collective(String method) {
        this.method = method;
    }

    /** The name of the method that users call. */
    public String method() {
        return method;
    }

    /** The name in commands and files. */
    public String word() {
        return method.toLowerCase(Locale.ROOT);
    }

    /** In any letter case, with or without underscores; null if there is none. */
    public static @Nullable Collective named(String name) {
        String word = name.replaceAll("[-_\\s]", "");
        return Stream.of(values())
                .filter(collective -> collective.method.equalsIgnoreCase(word))
                .findFirst()
                .orElse(null);
    }

    public static String words() {
        return Stream.of(values()).map(Collective::word).collect(Collectors.joining(", "));
    }

    public boolean hasRoot() {
        return this == BROADCAST || this == REDUCE || this == SCATTER || this == GATHER;
    }

    public boolean reduces() {
        return this == ALL_REDUCE || this == REDUCE || this == SCAN || this == EXCLUSIVE_SCAN || this == REDUCE_SCATTER;
    }

    public boolean scans() {
        return this == SCAN || this == EXCLUSIVE_SCAN;
    }

    /** Whether the input holds a block for each rank. */
    public boolean scatters() {
        return this == REDUCE_SCATTER || this == SCATTER || this == ALL_TO_ALL;
    }

    /** Whether the output holds a block for each rank. */
    public boolean gathers() {
        return this == ALL_GATHER || this == GATHER || this == ALL_TO_ALL;
    }

    /** Whether chunk k is a piece of rank k's block. Otherwise the chunks are consecutive pieces of one vector. */
    public boolean hasBlocks() {
        return scatters() || gathers();
    }

    /** How many ranks' inputs are in {@code rank}'s result; 0 if it gets none. For collectives that reduce. */
    public int contributors(int rank, int ranks, int root) {
        return switch (this) {
            case SCAN -> rank + 1;
            case EXCLUSIVE_SCAN -> rank;
            case REDUCE -> rank == root ? ranks : 0;
            default -> ranks;
        };
    }
}
