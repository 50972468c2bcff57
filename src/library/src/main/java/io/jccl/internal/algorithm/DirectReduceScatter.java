package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntFunction;

/**
 * Everyone sends each block to its owner, who combines them serially in rank order.
 *
 * <p>1 step of p − 1 messages; each rank sends p − 1 blocks.
 */
final class DirectReduceScatter implements Algorithm {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.everyone(role.rank()), Slice::input, Slice.output(0));
    }

    static void among(Steps steps, Team team, IntFunction<Slice> blockOfRank, Slice result) {
        for (int distance = 1; distance < team.size(); distance++) {
            steps.send(team.ahead(distance), blockOfRank.apply(team.ahead(distance)));
        }
        combineInOrder(steps, team, blockOfRank.apply(team.self()), result);
    }

    /** A reduce-scatter of a vector's {@code parts}. Part k ends on the team's rank k, modulo the team's size. */
    static void toOwners(Steps steps, Team team, int parts, Slice data, IntFunction<Slice> resultOfPart) {
        for (int distance = 1; distance < team.size(); distance++) {
            for (int part = (team.position() + distance) % team.size(); part < parts; part += team.size()) {
                steps.send(team.rankAt(part), data.share(part, parts));
            }
        }
        for (int part = team.position(); part < parts; part += team.size()) {
            combineInOrder(steps, team, data.share(part, parts), resultOfPart.apply(part));
        }
    }

    /** Combines {@code own} with a message from each other rank, serially in the team's order. */
    static void combineInOrder(Steps steps, Team team, Slice own, Slice result) {
        Slice partial = team.isFirst() ? own : result;
        if (team.position() == 1) {
            steps.recvPrepend(team.rankAt(0), own, result);
        } else if (team.position() > 1) {
            // Sum the lower ranks' blocks in scratch, because in place,
            // writing to the result would overwrite this rank's own block.
            Slice lower = steps.scratchLike(own);
            steps.recv(team.rankAt(0), lower);
            for (int position = 1; position < team.position(); position++) {
                steps.recvAppend(team.rankAt(position), lower, lower);
            }
            steps.reduce(lower, own, result);
        }
        for (int position = team.position() + 1; position < team.size(); position++) {
            steps.recvAppend(team.rankAt(position), partial, result);
            partial = result;
        }
        steps.copy(partial, result);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, topology.maxPerHost(), (double) bytes).reducing((topology.ranks() - 1.0) * bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * topology.ranks();
    }

    @Override
    public boolean sumsAtOwner(Topology topology) {
        return true;
    }
}
