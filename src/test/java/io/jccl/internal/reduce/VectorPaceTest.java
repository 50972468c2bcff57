package io.jccl.internal.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VectorPaceTest {
    private static final int BYTES = 32 << 10;
    private final VectorPace pace = new VectorPace();

    @Test
    void aCrawlingKernelIsFoundWithinTwentyCalls() {
        assertThat(collapses(20, 5L * BYTES, 5L * BYTES)).isOne();
    }

    @Test
    void lostTimeSlicesAreNoCollapse() {
        assertThat(collapses(10_000, 4_000_000, BYTES / 20)).isZero();
    }

    /** The calls that are timed take the two times in turn. */
    private int collapses(int calls, long firstNanos, long secondNanos) {
        int timings = 0;
        int found = 0;
        for (int call = 0; call < calls; call++) {
            if (pace.isDue(BYTES) && pace.hasCollapsed(BYTES, timings++ % 2 == 0 ? firstNanos : secondNanos)) {
                found++;
            }
        }
        return found;
    }
}
