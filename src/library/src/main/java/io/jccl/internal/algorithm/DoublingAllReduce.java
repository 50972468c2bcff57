package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Recursive doubling, for any rank count and radix. The ranks are split into k groups of neighbours, and each group
 * allreduces recursively. Every rank then receives each other group's result from one of its ranks, and combines the k
 * results in order.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps; each rank sends (k − 1) n bytes in each.
 */
final class DoublingAllReduce implements TeamAlgorithm {
    private final int radix;

    DoublingAllReduce(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "doubling";
    }

    @Override
    public List<DoublingAllReduce> variants(Topology topology) {
        return Radix.variants(topology, DoublingAllReduce::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.everyone(role.rank()), Slice.input(0), Slice.output(0));
    }

    @Override
    public void among(Steps steps, Team team, Slice input, Slice result) {
        int size = team.size();
        int groups = groups(size);
        Team group = team.group(groups);
        Slice ofGroup = group.size() == 1 ? input : steps.scratchLike(input);
        if (group.size() > 1) {
            among(steps, group, input, ofGroup);
        }
        for (int ahead = 1; ahead < groups; ahead++) {
            int other = (team.groupNumber(groups) + ahead) % groups;
            int end = Team.startOfGroup(other + 1, groups, size);
            // If the other group is larger than this rank's, this rank may have to send to two of its ranks.
            for (int peer = Team.startOfGroup(other, groups, size) + group.position();
                    peer < end;
                    peer += group.size()) {
                steps.send(team.rankAt(peer), ofGroup);
            }
        }
        DirectReduceScatter.combineInOrder(steps, team.counterparts(groups), ofGroup, result);
        steps.nextRound();
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        Cost cost = Cost.NONE;
        for (int size = topology.ranks(); size > 1; size = Math.ceilDiv(size, groups(size))) {
            int groups = groups(size);
            Cost level = Cost.exchange(
                    groups - 1, topology.groupCrossings(Math.ceilDiv(size, groups), groups), (double) bytes);
            cost = cost.plus(size % groups == 0 ? level : level.times(2).inSteps(1))
                    .reducing((groups - 1.0) * bytes);
        }
        return cost;
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }

    @Override
    public int footprint(Topology topology) {
        return Math.max(4, radix * Radix.levels(topology.ranks(), radix));
    }

    /** How many groups to split a team into: the fewest that need no more steps than {@code radix} groups would. */
    private int groups(int size) {
        int groups = Math.min(size, radix);
        while (groups > 2 && Radix.levels(size, groups - 1) == Radix.levels(size, radix)) {
            groups--;
        }
        return groups;
    }
}
