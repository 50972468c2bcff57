package io.jccl.internal.proxy;

/**
 * A source of work for a {@link Proxy}, such as a communicator. Any thread may call it. A call that finds another
 * thread inside returns at once.
 */
public abstract class Agent {
    /** Whether {@link Agents} has this agent in its polling list. */
    volatile boolean listed;

    /**
     * Whether the agent has unfinished work. An agent that becomes busy must call {@link Proxy#activate} to be polled.
     */
    public abstract boolean isBusy();

    /** Does a little of that work without blocking, and returns whether anything moved. */
    public abstract boolean progress();

    /** Periodic work, whether busy or not: reads control messages and checks timers. Returns whether anything moved. */
    public abstract boolean tick(long nowNanos);
}
