package io.jccl.internal.algorithm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** How many ranks meet in one step of a logarithmic algorithm. A higher radix takes fewer hops, and more messages for each. */
final class Radix {
    /** Bounds the peers of one step, so that a rank's messages grow only with the logarithm of the ranks. */
    private static final int MAX = 32;

    private Radix() {}

    /**
     * A variant for each number of steps, with the smallest radix that achieves it. On one host a hop is so cheap that
     * only radix 2 is offered.
     */
    static <T> List<T> variants(Topology topology, IntFunction<T> ofRadix) {
        List<T> variants = new ArrayList<>(List.of(ofRadix.apply(2)));
        for (int radix = 3; topology.hosts() > 1 && radix <= MAX; radix++) {
            if (levels(topology.ranks(), radix) < levels(topology.ranks(), radix - 1)) {
                variants.add(ofRadix.apply(radix));
            }
        }
        return variants;
    }

    /** ⌈log<sub>radix</sub> size⌉. */
    static int levels(int size, int radix) {
        int levels = 0;
        for (long reach = 1; reach < size; reach *= radix) {
            levels++;
        }
        return levels;
    }

    /** 1, radix, radix² and so on, below {@code size}. */
    static List<Integer> strides(int size, int radix) {
        List<Integer> strides = new ArrayList<>();
        for (long stride = 1; stride < size; stride *= radix) {
            strides.add((int) stride);
        }
        return strides;
    }

    /** The multiples of a stride that one step reaches, below {@code size}. */
    static List<Integer> distances(int size, int radix, int stride) {
        List<Integer> distances = new ArrayList<>();
        for (int digit = 1; digit < radix && (long) digit * stride < size; digit++) {
            distances.add(digit * stride);
        }
        return distances;
    }

    static String describe(int radix) {
        return "radix " + radix;
    }
}
