package io.jccl.internal.comm;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.connection.shm.HostMemory;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.CallCache;
import io.jccl.internal.enqueue.CallCompiler;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.TuningInputs;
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
public record SharedResources(
        Network network,
        Transport transport,
        OpenCommunicators openCommunicators,
        Settings settings,
        TuningInputs tuningInputs,
        @Nullable Tracer tracer,
        List<String> hosts,
        @Nullable HostMemory memory,
        boolean everyHostShares,
        double ranksPerCore,
        int workers) {
    /** This rank's address in a communicator that is about to be made. */
    Address reserve() {

        Address address = network.reserve();
        return memory == null ? address : address.withDirectory(memory.allocate(memory.directoryBytes()));
    }

    /** Gives back an address that no communicator got. One that peers may have learnt is not used again. */
    void release(Address own, boolean isSecret) {
        network.release(own, isSecret);

        if (isSecret && memory != null && own.hasDirectory()) {
            memory.heap().free(own.directory(), memory.directoryBytes());
        }
    }

    /** Makes this rank's end of the communicator whose ranks have these addresses. */
    public CommState join(List<Address> addresses) {
        int rank = 0;
        List<String> rankHosts = new ArrayList<>();
        for (Address address : addresses) {
            rank = address.rank() == transport.rank() ? rankHosts.size() : rank;
            rankHosts.add(hosts.get(address.rank()));
        }
        Topology topology = Topology.of(rankHosts);
        int ownHost = topology.hostOf(rank);
        Connections connections =
                new Connections(transport, memory, addresses, rank, peer -> topology.hostOf(peer) == ownHost);
        Layout layout = new Layout(topology, everyHostShares, ranksPerCore);
        CallCache cache =
                new CallCache(new CallCompiler(layout, rank, settings, tuningInputs.plans(), tuningInputs.tuning()));
        Tracer.Rows trace = tracer == null
                ? null
                : tracer.open(
                        addresses.get(rank).firstTag() / Connections.LANES,
                        peer -> addresses.get(peer).rank());
        return new CommState(
                this, Engine.open(network, connections, workers, settings.timeoutNanos(), trace), cache, layout, rank);
    }
}
