package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Schedule;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntFunction;

/**
 * Every block goes straight to its rank, with a window of transfers in flight.
 *
 * <p>1 step of p − 1 messages; each rank sends p − 1 blocks.
 */
final class DirectAllToAll implements Algorithm {
    static final int PEERS_IN_A_ROUND = 8;

    @Override
    public String name() {
        return "direct";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        exchange(steps, topology, role.rank(), Slice::input, Slice::output);
    }

    /**
     * In turn k, the ranks whose positions add up to k swap blocks. A block is sent in the same round as its
     * replacement is received, so working in place needs no copy of the input.
     */
    static void exchange(
            Steps steps, Topology topology, int rank, IntFunction<Slice> sentTo, IntFunction<Slice> receivedFrom) {
        Team team = topology.everyone(rank);
        // Between hosts the executor starts later rounds early, so one peer in a round is enough, and each receive is
        // posted along with its send.
        int peersInARound = topology.hosts() == 1 ? PEERS_IN_A_ROUND : 1;
        steps.copy(sentTo.apply(team.self()), receivedFrom.apply(team.self()));
        // As in a round-robin tournament: with an even number of ranks, the last stays out of the circle, and pairs
        // with the rank that would be idle in each turn. So no link is ever idle.
        int circle = topology.hosts() > 1 && team.size() % 2 == 0 ? team.size() - 1 : team.size();
        for (int turn = 0; turn < circle; turn++) {
            if (turn > 0 && turn % peersInARound == 0) {
                steps.nextRound();
            }
            int peer = team.rankAt(partner(team.position(), turn, circle, team.size()));
            if (peer != team.self()) {
                steps.send(peer, sentTo.apply(peer));
                steps.recv(peer, receivedFrom.apply(peer));
            }
        }
    }

    /** How many peers a rank may have transfers under way with. */
    static int peersInFlight(Topology topology) {
        return Math.min(topology.ranks(), topology.hosts() == 1 ? PEERS_IN_A_ROUND : Schedule.STEPS_IN_FLIGHT / 2);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, topology.maxPerHost(), (double) bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * peersInFlight(topology);
    }

    @Override
    public boolean movesDirectly() {
        return true;
    }

    private static int partner(int position, int turn, int circle, int size) {
        if (position == circle) {
            return turn % 2 == 0 ? turn / 2 : (turn + circle) / 2;
        }
        int partner = Math.floorMod(turn - position, circle);
        return partner == position && circle < size ? circle : partner;
    }
}
