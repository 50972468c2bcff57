package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Van de Geijn's broadcast: the root scatters the chunks, and the others allgather them over a {@link Butterfly}. The
 * root takes no part in that, so it scatters the next window meanwhile, and every link carries each byte once.
 *
 * <p>1 + ⌊log<sub>k</sub> p⌋ steps; each rank sends about n bytes.
 */
final class ScatterBroadcast implements TeamAlgorithm {
    private final int radix;

    ScatterBroadcast(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "scatter";
    }

    @Override
    public List<ScatterBroadcast> variants(Topology topology) {
        return Radix.variants(topology, ScatterBroadcast::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(
                steps,
                topology.everyone(role.rank()).startingAt(role.root()),
                Slice.NOTHING,
                Slice.output(0, role.chunks()));
    }

    @Override
    public void among(Steps steps, Team team, Slice unused, Slice data) {
        if (team.isFirst()) {
            for (int chunk = 0; team.size() > 1 && chunk < data.width(); chunk++) {
                steps.send(team.rankAt(1 + Butterfly.ownerOf(chunk, team.size() - 1, radix)), data.part(chunk, 1));
            }
            return;
        }
        Butterfly others = new Butterfly(team.withoutFirst(), radix);
        Slice own = others.ownChunk(data);
        if (own != null) {
            steps.recv(team.rankAt(0), own);
        }
        steps.nextRound();
        others.allGather(steps, data);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int chunks = chunks(topology, 1);
        Cost dealing = Cost.exchange(chunks, topology.hosts() == 1 ? 0 : chunks, (double) bytes / chunks);
        Cost passingOn = Butterfly.cost(topology.withoutLast(), radix, bytes);
        // A host's link carries both its own chunk from the root, and the other chunks in the allgather.
        return dealing.plus(passingOn)
                .atPace(new Cost.Pace(
                        dealing.localBytes(),
                        Math.max(dealing.remoteMessages(), passingOn.remoteMessages() + 1),
                        Math.max(dealing.remoteBytes(), passingOn.remoteBytes() + dealing.remoteBytes() / chunks)));
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return Butterfly.chunks(Math.max(1, topology.ranks() - 1), radix);
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * chunks(topology, 1);
    }
}
