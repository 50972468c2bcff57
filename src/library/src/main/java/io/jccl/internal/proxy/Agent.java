package io.jccl.internal.proxy;

/** Something that a {@link Proxy} drives. Any thread may call it; if another is inside, it does nothing. */
public abstract class Agent {
    /** Whether it is among the {@link Agents} that are polled. */
    volatile boolean listed;

    /** Whether it has work that needs progress. Once it has, it must tell {@link Proxy#activate}. */
    public abstract boolean isBusy();

    /** Does a little of that work without blocking, and returns whether anything moved. */
    public abstract boolean progress();

    /** The slow duties, busy or not: news from peers, and clocks. Returns whether anything moved. */
    public abstract boolean tick(long nowNanos);
}
