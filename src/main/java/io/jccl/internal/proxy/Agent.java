package io.jccl.internal.proxy;

/** Something that a {@link Proxy} drives. Any thread may call it; if another is inside, it does nothing. */
public interface Agent {
    /** Whether it has work that needs progress. */
    boolean isBusy();

    /** Does a little of that work without blocking, and returns whether anything moved. */
    boolean progress();

    /** The slow duties, busy or not: news from peers, and clocks. Returns whether anything moved. */
    boolean tick(long nowNanos);
}
