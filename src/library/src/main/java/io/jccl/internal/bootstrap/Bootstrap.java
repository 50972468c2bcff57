package io.jccl.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.comm.ByteCalls;
import io.jccl.internal.comm.CommState;
import io.jccl.internal.comm.JcclCommunicator;
import io.jccl.internal.comm.OpenCommunicators;
import io.jccl.internal.comm.SharedResources;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.HeapReserve;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.trace.TraceFile;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningInputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The library's own communicator over all ranks of a transport. It needs no set-up, so every init can use it to learn
 * the job's layout and make the program's communicator.
 */
public final class Bootstrap {
    private static final int MAX_AUTO_WORKERS = 4;

    private final long startMicros = TraceFile.nowMicros();
    private final CommState state;

    public Bootstrap(Network network, OpenCommunicators openCommunicators) {
        List<String> oneHost = Collections.nCopies(network.transport().size(), "");
        state = new SharedResources(
                        network,
                        network.transport(),
                        openCommunicators,
                        // Its few calls are made once, so what counts is to connect to only log(ranks) peers.
                        Settings.only(Setting.ALGORITHM, "bruck"),
                        TuningInputs.NONE,
                        null,
                        new SharedResources.Placement(oneHost, null, false, 1, 1))
                .join(network.firstAddresses());
    }

    /** Collective. {@code transport} is the network's own, or another binding to it. */
    public synchronized Communicator open(Settings settings, Transport transport) {
        TuningInputs tuningInputs = TuningInputs.load(settings);
        HeapReserve.setAside();
        Blocking calls = state.blocking(CallOrigin.INIT);
        List<PeerInfo> infos = agree(state, settings, tuningInputs, startMicros);
        LocalPeers localPeers = settings.isOn(Setting.SHM)
                ? LocalPeers.meet(infos, state.rank(), calls, settings.text(Setting.PROTOCOL))
                : LocalPeers.NONE;

        List<String> hosts = new ArrayList<>();
        List<Cores> cores = new ArrayList<>();
        for (PeerInfo info : infos) {
            hosts.add(info.host());
            cores.add(info.cores());
        }
        double[] crowding = Cores.ranksPerCore(cores);
        double worstRanksPerCore = 1;
        for (double ofRank : crowding) {
            worstRanksPerCore = Math.max(worstRanksPerCore, ofRank);
        }
        double ranksPerCore = crowding[state.rank()];
        int workers = settings.isDefault(Setting.WORKERS)
                ? Math.clamp((long) (1 / ranksPerCore), 1, MAX_AUTO_WORKERS)
                : settings.number(Setting.WORKERS);

        Network network = state.shared().network();
        network.proxy().setRanksPerCore(ranksPerCore);
        SharedResources shared = new SharedResources(
                network,
                transport,
                state.shared().openCommunicators(),
                settings,
                tuningInputs,
                tracer(settings, infos, state.rank(), state.rank()),
                new SharedResources.Placement(
                        hosts, localPeers.memory(), localPeers.everyHostShares(), worstRanksPerCore, workers));
        CommState world = requireNonNull(state.split(CallOrigin.INIT, 0, 0, shared));
        if (world.rank() == 0
                && !tuningInputs.tuning().rules().isEmpty()
                && !tuningInputs.tuning().fits(world.layout())) {
            Log.warn(
                    "the tuning file " + settings.text(Setting.TUNING) + " was tuned for another layout, "
                            + tuningInputs.tuning().describeLayout() + "; this job has "
                            + Tuning.of(world.layout(), Map.of()).describeLayout()
                            + (tuningInputs.tuning().fabric() == null
                                    ? ". Only communicators of that layout use it; run jccl tune on this one"
                                    : ". Its network serves this job too, and only its rules go unused; jccl tune --network writes a file without rules"));
        }
        return new JcclCommunicator(world);
    }

    /** Collective. A duplicate with settings of its own, but for those of MPI and of shared memory that is not in use. */
    public static Communicator derive(Communicator original, Settings settings) {
        CommState parent = ((JcclCommunicator) original).state();
        TuningInputs tuningInputs = TuningInputs.load(settings);
        List<PeerInfo> infos = agree(parent, settings, tuningInputs, TraceFile.nowMicros());
        Tracer tracer = tracer(
                settings,
                infos,
                parent.rank(),
                parent.shared().network().transport().rank());
        return new JcclCommunicator(requireNonNull(
                parent.split(CallOrigin.INIT, 0, 0, parent.shared().with(settings, tuningInputs, tracer))));
    }

    /** Collective. Throws unless the settings will do, and returns what each rank has said. */
    private static List<PeerInfo> agree(
            CommState state, Settings settings, TuningInputs tuningInputs, long startMicros) {
        if (!settings.isDefault(Setting.TRACE)) {
            TraceFile.checkWritable(Path.of(settings.text(Setting.TRACE)));
        }
        List<PeerInfo> infos = new ArrayList<>();
        byte[] previous = null;
        for (byte[] info : allGather(
                state,
                PeerInfo.ofThisRank(settings, tuningInputs, state.size(), startMicros)
                        .toBytes())) {
            infos.add(
                    previous != null && PeerInfo.areAlike(info, previous) ? infos.getLast() : PeerInfo.fromBytes(info));
            previous = info;
        }
        PeerInfo.checkAgreement(infos);
        return infos;
    }

    byte[][] allGather(byte[] own) {
        return allGather(state, own);
    }

    private static byte[][] allGather(CommState state, byte[] own) {
        Blocking calls = state.blocking(CallOrigin.INIT);
        return new ByteCalls(state, calls, calls).allGather(own);
    }

    /** For the library's own tools. */
    public static Layout layoutOf(Communicator communicator) {
        return ((JcclCommunicator) communicator).state().layout();
    }

    boolean hasEveryoneLeft() {
        return !state.shared().network().engines().contains(state.engine());
    }

    /** {@code reason} completes "rank 3 …". */
    void close(String reason) {
        state.engine().shutDown(reason);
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
