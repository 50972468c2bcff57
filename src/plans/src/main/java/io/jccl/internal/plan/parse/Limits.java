package io.jccl.internal.plan.parse;

/** How large a plan may be. Each is far above any real plan, and keeps time and memory bounded. */
public final class Limits {
    static final int FILE_BYTES = 16 << 20;
    static final int NESTING = 32;
    static final int VALUES = 2_000_000;
    public static final int RANKS = 256;
    static final int CHUNKS = 65_536;
    static final int BLOCKS = 8192;
    static final int OPS = 200_000;
    static final int OPERANDS = 1_000_000;
    static final int BYTES = 1 << 30;

    /** The most pieces of memory that the proof tracks. */
    public static final int CELLS = 500_000;

    /** The limit on one simulation's work bounds memory. The limit on all simulations together bounds time. */
    private static final long RUN_WORK = 100_000_000;

    private static final long WORK = 600_000_000;

    private long work;
    private long workBeforeRun;

    public void beginRun() {
        workBeforeRun = work;
    }

    /** Counts work towards the limit. A unit is about a word of memory, or a few nanoseconds. */
    public void spend(long units) {
        work += units;
        if (work > WORK || work - workBeforeRun > RUN_WORK) {
            throw tooLarge();
        }
    }

    public static Refusal tooLarge() {
        return Refusal.invalid("the plan is too large to prove; use fewer thread blocks, chunks or pipeline rounds");
    }
}
