package io.jccl.internal.comm;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.connection.shm.HostMemory;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.EngineOptions;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.CallCache;
import io.jccl.internal.enqueue.CallCompiler;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.operation.Label;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.TuningInputs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the communicators that descend from one init share. */
public final class SharedResources {
    private static final int MAX_CACHED_SHAPES = 64;

    /** What communicators of the same ranks, in the same order, have in common. */
    private record Shape(int rank, Layout layout, CallCache cache) {}

    /**
     * Where the job's ranks are.
     *
     * @param hosts each rank's host, by its rank on the transport
     * @param memory null unless this host's ranks share memory
     * @param workers how many threads may run this rank's channels, the caller's included
     */
    public record Placement(
            List<String> hosts,
            @Nullable HostMemory memory,
            boolean everyHostShares,
            double ranksPerCore,
            int workers) {}

    private final Network network;
    private final Transport transport;
    private final OpenCommunicators openCommunicators;
    private final Settings settings;
    private final Mistakes mistakes;
    private final TuningInputs tuningInputs;
    private final @Nullable Tracer tracer;
    private final Placement placement;
    private final Map<List<Integer>, Shape> shapesByRanks = new HashMap<>();

    /** {@code transport} carries their data: the network's own, or another binding to it. */
    public SharedResources(
            Network network,
            Transport transport,
            OpenCommunicators openCommunicators,
            Settings settings,
            TuningInputs tuningInputs,
            @Nullable Tracer tracer,
            Placement placement) {
        this.network = network;
        this.transport = transport;
        this.openCommunicators = openCommunicators;
        this.settings = settings;
        this.mistakes = new Mistakes(
                settings.isOn(Setting.STRICT), settings.text(Setting.UNRECEIVED).equals("warn"));
        this.tuningInputs = tuningInputs;
        this.tracer = tracer;
        this.placement = placement;
    }

    /** For communicators of the same job that have other settings. */
    public SharedResources with(Settings other, TuningInputs otherInputs, @Nullable Tracer otherTracer) {
        boolean shm = other.isOn(Setting.SHM);
        int workers = other.isDefault(Setting.WORKERS) ? placement.workers() : other.number(Setting.WORKERS);
        return new SharedResources(
                network,
                transport,
                openCommunicators,
                other,
                otherInputs,
                otherTracer,
                new Placement(
                        placement.hosts(),
                        shm ? placement.memory() : null,
                        shm && placement.everyHostShares(),
                        placement.ranksPerCore(),
                        workers));
    }

    public Network network() {
        return network;
    }

    long timeoutNanos() {
        return settings.timeoutNanos();
    }

    public OpenCommunicators openCommunicators() {
        return openCommunicators;
    }

    /** Makes this rank's end of the communicator whose ranks have these addresses. */
    public CommContext join(List<Address> addresses) {
        Shape shape = shapeOf(addresses);
        Connections connections = new Connections(
                transport,
                memory(),
                addresses,
                shape.rank(),
                shape.layout().topology().hostsByRank());
        Tracer.Rows trace = tracer == null
                ? null
                : tracer.open(
                        addresses.get(shape.rank()).firstTag() / Connections.TAGS,
                        peer -> addresses.get(peer).rank());
        Engine engine = Engine.open(
                network,
                connections,
                new EngineOptions(
                        placement.workers(), settings.timeoutNanos(), mistakes, trace, settings.isOn(Setting.PROFILE)));
        return new CommContext(this, engine, shape.cache(), shape.layout(), shape.rank(), Label.NONE);
    }

    @Nullable
    HostMemory memory() {
        return placement.memory();
    }

    /** This rank's address in a communicator that is about to be made. */
    public Address reserve() {
        HostMemory memory = memory();
        Address address = network.reserve();
        return memory == null
                ? address
                : address.withDirectory(memory.borrow(Connections.directoryBytes(memory), true));
    }

    /** Frees an address that no communicator got. It is reused only if {@code isUnknownToPeers}, as a peer that knows it may still send to it. */
    public void release(Address own, boolean isUnknownToPeers) {
        HostMemory memory = memory();
        network.release(own, isUnknownToPeers);
        if (isUnknownToPeers && memory != null && own.hasDirectory()) {
            memory.giveBack(own.directory(), Connections.directoryBytes(memory));
        }
    }

    private synchronized Shape shapeOf(List<Address> addresses) {
        List<Integer> ranks = new ArrayList<>();
        for (Address address : addresses) {
            ranks.add(address.rank());
        }
        Shape shape = shapesByRanks.get(ranks);
        if (shape == null) {
            List<String> hosts = new ArrayList<>();
            for (int rank : ranks) {
                hosts.add(placement.hosts().get(rank));
            }
            int rank = ranks.indexOf(transport.rank());
            Layout layout = new Layout(Topology.of(hosts), placement.everyHostShares(), placement.ranksPerCore());
            shape = new Shape(
                    rank,
                    layout,
                    new CallCache(
                            new CallCompiler(layout, rank, settings, tuningInputs.plans(), tuningInputs.tuning())));
            if (shapesByRanks.size() == MAX_CACHED_SHAPES) {
                shapesByRanks.clear();
            }
            shapesByRanks.put(ranks, shape);
        }
        return shape;
    }
}
