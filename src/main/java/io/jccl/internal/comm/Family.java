package io.jccl.internal.comm;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.choice.Layout;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.Planner;
import io.jccl.internal.link.Address;
import io.jccl.internal.link.Links;
import io.jccl.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/**
 * What the communicators that descend from one init share.
 *
 * @param hosts each rank's host, by its rank on the transport
 * @param workers how many threads may run this rank's channels, the caller's included
 */
record Family(Network network, Owner owner, Settings settings, List<String> hosts, double ranksPerCore, int workers) {
    /** Makes this rank's end of the communicator whose ranks have these addresses. */
    Member join(List<Address> addresses) {
        int rank = 0;
        List<String> memberHosts = new ArrayList<>();
        for (Address address : addresses) {
            rank = address.rank() == network.transport().rank() ? memberHosts.size() : rank;
            memberHosts.add(hosts.get(address.rank()));
        }
        Topology topology = Topology.of(memberHosts);
        int ownHost = topology.hostOf(rank);
        Links links = new Links(network.transport(), addresses, rank, peer -> topology.hostOf(peer) == ownHost);
        Planner planner = new Planner(new Layout(topology, false, ranksPerCore), rank, settings);
        return new Member(
                this,
                Engine.open(network, links, workers, settings.timeoutNanos()),
                planner,
                rank,
                addresses.size(),
                ownHost);
    }
}
