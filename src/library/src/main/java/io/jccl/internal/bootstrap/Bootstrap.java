package io.jccl.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.comm.AllGather;
import io.jccl.internal.comm.ByteCalls;
import io.jccl.internal.comm.CommContext;
import io.jccl.internal.comm.JcclCommunicator;
import io.jccl.internal.comm.OpenCommunicators;
import io.jccl.internal.comm.SharedResources;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.HeapReserve;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.trace.TraceFile;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningInputs;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The steps of init: the ranks compare settings, learn the job's layout, and make the program's communicator. */
public final class Bootstrap {
    private static final int MAX_AUTO_WORKERS = 4;

    private final long startMicros = TraceFile.nowMicros();

    private final Network network;
    private final OpenCommunicators openCommunicators;

    Bootstrap(Network network, OpenCommunicators openCommunicators) {
        this.network = network;
        this.openCommunicators = openCommunicators;
    }

    /** Collective. Makes the first communicator over {@code base}, with no other communicator's help. */
    Communicator openFirst(Settings settings, Transport base, ThreadLevel level) {
        TransportAllGather peers = new TransportAllGather(network.transport());
        CommContext world;
        try {
            world = join(learnLayout(settings, MpiJob.guarded(Bindings.forData(base, settings), level), peers), peers);
        } catch (RuntimeException | Error failure) {
            HeapReserve.releaseAfter(failure);
            peers.reportFailure(failure);
            throw failure;
        }
        world.confirm(peers);
        return new JcclCommunicator(world);
    }

    /** Collective. {@code transport} is the network's own, or another binding to it. */
    Communicator open(RootCommunicator root, Settings settings, Transport transport) {
        CommContext parent = root.context();
        SharedResources shared = learnLayout(settings, transport, ranksOf(parent));
        return new JcclCommunicator(requireNonNull(parent.split(CallOrigin.INIT, 0, 0, shared)));
    }

    private SharedResources learnLayout(Settings settings, Transport transport, AllGather peers) {
        TuningInputs tuningInputs = TuningInputs.load(settings);
        HeapReserve.setAside();
        int rank = transport.rank();
        List<PeerInfo> infos = agree(peers, transport.size(), settings, tuningInputs, startMicros);
        LocalPeers localPeers = settings.isOn(Setting.SHM)
                ? LocalPeers.meet(infos, rank, peers, settings.text(Setting.PROTOCOL))
                : LocalPeers.NONE;
        List<String> hosts = new ArrayList<>();
        List<Cores> cores = new ArrayList<>();
        for (PeerInfo info : infos) {
            hosts.add(info.host());
            cores.add(info.cores());
        }
        double[] ranksPerCore = Cores.ranksPerCore(cores);
        double worstRanksPerCore = 1;
        for (double ofRank : ranksPerCore) {
            worstRanksPerCore = Math.max(worstRanksPerCore, ofRank);
        }
        int workers = settings.isDefault(Setting.WORKERS)
                ? Math.clamp((long) (1 / ranksPerCore[rank]), 1, MAX_AUTO_WORKERS)
                : settings.number(Setting.WORKERS);
        network.proxy().setRanksPerCore(ranksPerCore[rank]);
        if (rank == 0 && !tuningInputs.tuning().rules().isEmpty()) {
            warnUnlessFits(
                    settings,
                    tuningInputs.tuning(),
                    new Layout(Topology.of(hosts), localPeers.everyHostShares(), worstRanksPerCore));
        }
        return new SharedResources(
                network,
                transport,
                openCommunicators,
                settings,
                tuningInputs,
                tracer(settings, infos, rank, rank),
                new SharedResources.Placement(
                        hosts, localPeers.memory(), localPeers.everyHostShares(), worstRanksPerCore, workers));
    }

    private static CommContext join(SharedResources shared, AllGather peers) {
        Address own = shared.reserve();
        ByteBuffer ownBytes = ByteBuffer.allocate(Address.BYTES);
        own.writeTo(ownBytes);
        List<Address> addresses = new ArrayList<>();
        try {
            for (byte[] address : peers.allGather(ownBytes.array())) {
                addresses.add(Address.readFrom(ByteBuffer.wrap(address)));
            }
        } catch (RuntimeException failure) {
            shared.release(own, false);
            throw failure;
        }
        return shared.join(addresses);
    }

    private static void warnUnlessFits(Settings settings, Tuning tuning, Layout layout) {
        if (!tuning.fits(layout)) {
            Log.warn(
                    "the tuning file " + settings.text(Setting.TUNING) + " was tuned for another layout, "
                            + tuning.describeLayout() + "; this job has "
                            + Tuning.of(layout, Map.of()).describeLayout()
                            + (tuning.fabric() == null
                                    ? ". Only communicators of that layout use it; run jccl tune on this one"
                                    : ". Its network serves this job too, and only its rules go unused; jccl tune --network writes a file without rules"));
        }
    }

    /** Collective. Duplicates a communicator with new settings. They cannot change the binding, or turn on shared memory that the original lacks. */
    public static Communicator derive(Communicator original, Settings settings) {
        CommContext parent = ((JcclCommunicator) original).state();
        TuningInputs tuningInputs = TuningInputs.load(settings);
        List<PeerInfo> infos = agree(ranksOf(parent), parent.size(), settings, tuningInputs, TraceFile.nowMicros());
        Tracer tracer = tracer(
                settings,
                infos,
                parent.rank(),
                parent.shared().network().transport().rank());
        return new JcclCommunicator(requireNonNull(
                parent.split(CallOrigin.INIT, 0, 0, parent.shared().with(settings, tuningInputs, tracer))));
    }

    /** Collective. Returns every rank's {@link PeerInfo}, and throws if their settings disagree. */
    private static List<PeerInfo> agree(
            AllGather peers, int ranks, Settings settings, TuningInputs tuningInputs, long startMicros) {
        if (!settings.isDefault(Setting.TRACE)) {
            TraceFile.checkWritable(Path.of(settings.text(Setting.TRACE)));
        }
        List<PeerInfo> infos = new ArrayList<>();
        byte[] previous = null;
        for (byte[] info : peers.allGather(
                PeerInfo.ofThisRank(settings, tuningInputs, ranks, startMicros).toBytes())) {
            infos.add(
                    previous != null && PeerInfo.areAlike(info, previous) ? infos.getLast() : PeerInfo.fromBytes(info));
            previous = info;
        }
        PeerInfo.checkAgreement(infos);
        return infos;
    }

    private static AllGather ranksOf(CommContext context) {
        Blocking calls = context.blocking(CallOrigin.INIT);
        return new ByteCalls(context, calls, calls);
    }

    /** For the library's own tools. */
    public static Layout layoutOf(Communicator communicator) {
        return ((JcclCommunicator) communicator).state().layout();
    }

    private static @Nullable Tracer tracer(Settings settings, List<PeerInfo> infos, int rank, int jobRank) {
        if (settings.isDefault(Setting.TRACE)) {
            return null;
        }
        TraceFile file = new TraceFile(
                Path.of(settings.text(Setting.TRACE)), infos.getFirst().startMicros());
        return new Tracer(file, jobRank, infos.get(rank).host());
    }
}
