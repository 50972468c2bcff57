package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * A partial result streams through every rank to the root, chunk behind chunk. To keep order it runs from rank 0 to
 * the last rank, which then hands it to the root.
 *
 * <p>p − 1 steps to fill the pipeline; each rank sends and combines n bytes.
 */
final class RingReduce implements TeamAlgorithm {
    @Override
    public String name() {
        return "ring";
    }

    @Override
    public List<RingReduce> variants(Topology topology) {
        return List.of(this);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Slice input = Slice.input(0);
        if (role.order() == Order.ANY) {
            Slice sum = role.rank() == role.root() ? Slice.output(0) : steps.scratchLike(input);
            among(steps, topology.chain(role.rank(), role.root()), input, sum);
        } else {
            int last = role.ranks() - 1;
            Slice sum = role.rank() == role.root() && last == role.root() ? Slice.output(0) : steps.scratchLike(input);
            along(steps, topology.everyone(role.rank()), input, sum);
            handOver(steps, role, last, sum);
        }
    }

    @Override
    public void among(Steps steps, Team team, Slice input, Slice sum) {
        along(steps, team.reversed(), input, sum);
    }

    /** Leaves the result in the last rank's {@code sum}, combined serially. The others use theirs as scratch. */
    private static void along(Steps steps, Team chain, Slice input, Slice sum) {
        Slice partial = chain.isFirst() ? input : sum;
        if (!chain.isFirst()) {
            steps.recvPrepend(chain.behind(1), input, sum);
        }
        steps.nextRound();
        if (chain.isLast()) {
            steps.copy(partial, sum);
        } else {
            steps.send(chain.ahead(1), partial);
        }
    }

    /** Moves the finished {@code sum} from {@code holder} to the root, if that is another rank. */
    static void handOver(Steps steps, Role role, int holder, Slice sum) {
        steps.nextRound();
        if (holder != role.root() && role.rank() == holder) {
            steps.send(role.root(), sum);
        } else if (holder != role.root() && role.rank() == role.root()) {
            steps.recv(holder, Slice.output(0));
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        Cost chain = order == Order.ANY
                ? Cost.chain(topology, (double) bytes)
                : Cost.chainInRankOrder(topology, (double) bytes).times(2);
        return chain.reducing((double) bytes);
    }

    @Override
    public boolean streams(boolean skewed) {
        return true;
    }
}
