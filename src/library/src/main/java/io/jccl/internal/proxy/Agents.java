package io.jccl.internal.proxy;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A proxy's agents. Only those that have lately been busy are polled, so idle communicators cost a waiter nothing. */
final class Agents {
    /**
     * Idle agents are removed only when there are this many, so that a program with few communicators never pays to
     * relist one.
     */
    private static final int MIN_PRUNED = 8;

    private final Set<Agent> members = new LinkedHashSet<>();
    private Agent @Nullable [] all;

    /** The polling list, which ends at the first null. Pollers read it without the lock. */
    private volatile @Nullable Agent[] listed = new Agent[MIN_PRUNED];

    private int listedCount;

    synchronized void add(Agent agent) {
        members.add(agent);
        all = null;
    }

    synchronized void remove(Agent agent) {
        members.remove(agent);
        all = null;
    }

    synchronized Agent[] all() {
        if (all == null) {
            all = members.toArray(new Agent[0]);
        }
        return all;
    }

    synchronized void list(Agent agent) {
        if (!agent.listed) {
            if (listedCount == listed.length) {
                relist();
            }
            @Nullable Agent[] agents = listed;
            agents[listedCount++] = agent;
            listed = agents;
            agent.listed = true;
        }
    }

    /** Drops the idle agents from the polling list, if there are enough of them to slow a poll. */
    synchronized void prune() {
        int idle = 0;
        for (int i = 0; i < listedCount; i++) {
            idle += requireNonNull(listed[i]).isBusy() ? 0 : 1;
        }
        if (idle >= MIN_PRUNED) {
            relist();
        }
    }

    boolean isAnyBusy() {
        for (Agent agent : listed) {
            if (agent == null || agent.isBusy()) {
                return agent != null;
            }
        }
        return false;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean progressBusy(@Nullable Agent except) {
        boolean moved = false;
        for (Agent agent : listed) {
            if (agent == null) {
                break;
            } else if (agent != except && agent.isBusy()) {
                moved |= agent.progress();
            }
        }
        return moved;
    }

    // An agent sets itself busy and then reads `listed`; this clears `listed` and then reads busy. So at least one side
    // sees the other's write, and no busy agent drops out of the list.
    private void relist() {
        @Nullable Agent[] kept = new Agent[listedCount];
        int count = 0;
        for (int i = 0; i < listedCount; i++) {
            Agent agent = requireNonNull(listed[i]);
            agent.listed = false;
            if (agent.isBusy()) {
                agent.listed = true;
                kept[count++] = agent;
            }
        }
        listedCount = count;
        // The array shrinks to fit the busy agents.
        // A stale entry could keep a closed communicator from being collected.
        listed = Arrays.copyOf(kept, Math.max(MIN_PRUNED, 2 * count));
    }
}
