package io.jccl.internal.tuning;

import io.jccl.internal.schedule.Order;

/**
 * The short calls on one host for which the cost model always picks {@link io.jccl.internal.algorithm.Catalog#first}. Looking
 * them up here spares a program's first calls from loading and costing every algorithm. {@code ShortCallsTest} compares the two.
 */
final class ShortCalls {
    private static final int MAX_BYTES = 256;
    private static final int MAX_BYTES_OF_TWO_RANKS = 4096;

    private ShortCalls() {}

    static boolean includes(CallShape shape, Layout layout) {
        int ranks = layout.topology().ranks();
        boolean plain = shape.order() == Order.ANY && shape.wideUnitBytes() == 0 && shape.skew() == 0;
        if (!plain
                || layout.topology().hosts() > 1
                || shape.bytes() > (ranks == 2 ? MAX_BYTES_OF_TWO_RANKS : MAX_BYTES)) {
            return false;
        }
        boolean ownCores = layout.ranksPerCore() == 1;
        return switch (shape.collective()) {
            case BROADCAST -> true;
            case BARRIER -> ranks <= 4 || ownCores;
            case ALL_REDUCE -> ranks <= 4 || (ranks > 5 && ownCores);
            case REDUCE -> ranks != 3;
            case SCAN, EXCLUSIVE_SCAN -> ranks <= 3;
            case REDUCE_SCATTER, SCATTER, ALL_GATHER, GATHER, ALL_TO_ALL -> ranks >= 2 && ranks <= 8;
        };
    }
}
