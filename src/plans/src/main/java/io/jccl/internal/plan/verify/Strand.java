package io.jccl.internal.plan.verify;

import io.jccl.internal.plan.parse.Limits;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * A sequential thread of control, with its vector clock: a thread block, its queue on a port channel, or a rank's
 * caller.
 */
final class Strand {
    private final int id;
    private final Limits limits;
    private int step;
    private int[] seen = {};

    Strand(int id, Limits limits) {
        this.id = id;
        this.limits = limits;
    }

    Moment now() {
        return new Moment(id, step, seen);
    }

    Moment advance() {
        step++;
        return now();
    }

    /** Records that what follows comes after {@code earlier}. */
    void follow(Moment earlier) {
        if (!now().follows(earlier)) {
            learn(earlier.strands(), earlier::stepOf);
        }
    }

    void learn(int strands, IntUnaryOperator stepOfStrand) {
        int[] merged = Arrays.copyOf(seen, Math.max(seen.length, strands));
        limits.spend(merged.length);
        for (int other = 0; other < strands; other++) {
            merged[other] = Math.max(merged[other], stepOfStrand.applyAsInt(other));
        }
        seen = merged;
    }
}
