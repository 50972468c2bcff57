package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partial result for each block leaves each host. Short blocks are reduced together to the host's leader, cross between the leaders
 * by recursive halving, and are handed out. A long one is reduced by one rank of each host, which sends it to its owner.
 *
 * <p>Short: 2 ⌈log<sub>8</sub> m⌉ steps within a host, and ⌈log<sub>k</sub> h⌉ between hosts. Long: 1 step within a host,
 * overlapped with 1 of h − 1 messages from each rank between hosts.
 */
final class HierarchicalReduceScatter implements Algorithm {
    /** The algorithm between the leaders; null in the variant for long blocks, which reduces block by block. */
    private final @Nullable HalvingReduceScatter between;

    HierarchicalReduceScatter(@Nullable HalvingReduceScatter between) {
        this.between = between;
    }

    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public List<HierarchicalReduceScatter> variants(Topology topology) {
        List<HierarchicalReduceScatter> variants = new ArrayList<>();
        for (HalvingReduceScatter algorithm : new HalvingReduceScatter(2).variants(topology.onePerHost())) {
            variants.add(new HierarchicalReduceScatter(algorithm));
        }
        if (topology.hosts() > 1) {
            variants.add(new HierarchicalReduceScatter(null));
        }
        return variants;
    }

    @Override
    public String variant() {
        return between == null ? "a leader for each block" : Hierarchy.describe(1, between);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        if (between == null) {
            writeBlockByBlock(steps, role.rank(), topology);
        } else {
            writePacked(steps, new Hierarchy(topology, role), between);
        }
    }

    private static void writePacked(Steps steps, Hierarchy levels, HalvingReduceScatter between) {
        Line line = levels.reserveLine(steps, levels.leaders().size());
        line.pack(steps, levels.rankAtBlock());
        levels.reduceToLeader(steps, line.whole(), line.whole());
        if (levels.isLeader()) {
            between.among(steps, levels.leaders(), line);
        }
        BinomialScatter.down(steps, levels.hostTree(), line.byBlock());
        steps.copy(line.byBlock().part(0, 1), Slice.output(0));
    }

    /**
     * In round d, a host reduces the blocks of the host d + 1 ahead, ending with its own. Each sum is sent to its owner
     * in the next round.
     */
    private static void writeBlockByBlock(Steps steps, int rank, Topology topology) {
        int home = topology.hostOf(rank);
        Team host = topology.host(rank, 0);
        Slice output = Slice.output(0);
        Slice result = Slice.input(rank);
        for (int distance = 1; distance <= topology.hosts(); distance++) {
            boolean atHome = distance == topology.hosts();
            for (int place = 0; place < topology.ranksOn(home, distance); place++) {
                int owner = topology.rankOn(home, distance, place);
                int leader = atHome ? owner : host.rankAt(topology.ranksBefore(home, distance) + place);
                steps.inRound(distance - 1);
                if (leader != rank) {
                    steps.send(leader, Slice.input(owner));
                } else if (atHome) {
                    result = addHost(steps, host, result, output);
                } else {
                    Slice block = Slice.input(owner);
                    Slice sum = host.size() == 1 ? block : addHost(steps, host, block, steps.scratchLike(block));
                    steps.nextRound();
                    steps.send(owner, sum);
                }
            }
            if (!atHome) {
                steps.inRound(distance);
                steps.recvAppend(
                        topology.rankOn(home, -distance, topology.ranksBefore(home, 0) + host.position()),
                        result,
                        output);
                result = output;
            }
        }
        steps.copy(result, output);
    }

    private static Slice addHost(Steps steps, Team host, Slice own, Slice sum) {
        for (int ahead = 1; ahead < host.size(); ahead++) {
            steps.recvAppend(host.ahead(ahead), ahead == 1 ? own : sum, sum);
        }
        return host.size() == 1 ? own : sum;
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        if (between == null) {
            return new HierarchicalAllGather(null)
                    .cost(topology, bytes, order)
                    .reducing((double) bytes * topology.maxPerHost());
        }
        return Hierarchy.reducingWithinHost(topology, 1, (double) bytes * topology.ranks())
                .plus(Hierarchy.betweenHosts(topology, 1, between, bytes * topology.maxPerHost()))
                .plus(Hierarchy.blocksWithinHost(topology, (double) bytes));
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int footprint(Topology topology) {
        return between != null ? 4 * topology.ranks() : 2 * Math.ceilDiv(topology.ranks(), topology.minPerHost());
    }

    @Override
    public boolean sumsAtOwner(Topology topology) {
        return false;
    }

    @Override
    public boolean packs() {
        return between != null;
    }
}
