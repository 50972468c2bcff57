package io.jccl.internal.comm;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.choice.Layout;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.Planner;
import io.jccl.internal.link.Address;
import io.jccl.internal.link.HostMemory;
import io.jccl.internal.link.Links;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the communicators that descend from one init share.
 *
 * @param transport what carries their data: the network's own, or another binding to it
 * @param hosts each rank's host, by its rank on the transport
 * @param workers how many threads may run this rank's channels, the caller's included
 */
record Family(
        Network network,
        Transport transport,
        Owner owner,
        Settings settings,
        Guidance guidance,
        @Nullable Tracer tracer,
        List<String> hosts,
        Neighbourhood neighbourhood,
        double ranksPerCore,
        int workers) {
    /** This rank's address in a communicator that is about to be made. */
    Address reserve() {
        HostMemory memory = neighbourhood.memory();
        Address address = network.reserve();
        return memory == null ? address : address.withDirectory(memory.allocate(memory.directoryBytes()));
    }

    /** Gives back an address that no communicator got. One that peers may have learnt is not used again. */
    void release(Address own, boolean isSecret) {
        network.release(own, isSecret);
        HostMemory memory = neighbourhood.memory();
        if (isSecret && memory != null && own.hasDirectory()) {
            memory.heap().free(own.directory(), memory.directoryBytes());
        }
    }

    /** Makes this rank's end of the communicator whose ranks have these addresses. */
    Member join(List<Address> addresses) {
        int rank = 0;
        List<String> memberHosts = new ArrayList<>();
        for (Address address : addresses) {
            rank = address.rank() == transport.rank() ? memberHosts.size() : rank;
            memberHosts.add(hosts.get(address.rank()));
        }
        Topology topology = Topology.of(memberHosts);
        int ownHost = topology.hostOf(rank);
        Links links =
                new Links(transport, neighbourhood.memory(), addresses, rank, peer -> topology.hostOf(peer) == ownHost);
        Layout layout = new Layout(topology, neighbourhood.everyHostShares(), ranksPerCore);
        Planner planner = new Planner(layout, rank, settings, guidance.plans(), guidance.tuning());
        Tracer.Rows trace = tracer == null
                ? null
                : tracer.open(
                        addresses.get(rank).firstTag() / Links.LANES,
                        peer -> addresses.get(peer).rank());
        return new Member(
                this, Engine.open(network, links, workers, settings.timeoutNanos(), trace), planner, layout, rank);
    }
}
