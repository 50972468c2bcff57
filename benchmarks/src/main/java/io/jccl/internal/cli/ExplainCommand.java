package io.jccl.internal.cli;

import io.jccl.api.Config;
import io.jccl.internal.algorithm.Cost;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.bench.ElementType;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.AlgorithmSelector;
import io.jccl.internal.tuning.CallShape;
import io.jccl.internal.tuning.Choice;
import io.jccl.internal.tuning.CostModel;
import io.jccl.internal.tuning.Fabric;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.TuningInputs;
import io.jccl.internal.tuning.WireLimit;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code jccl explain}. */
@Command(
        name = "explain",
        sortOptions = false,
        description = "Predict each algorithm's cost on a cluster, and show the choice. No MPI is needed.")
final class ExplainCommand implements Runnable {
    private static final int MAX_RANKS = 1 << 16;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "COLLECTIVE", description = "Such as allreduce, alltoall or allgatherv.")
    private String name = "";

    @Option(names = "--ranks", paramLabel = "N", description = "Ranks in all (2).")
    private int ranks = 2;

    @Option(names = "--hosts", paramLabel = "N", description = "Hosts that share them evenly (1).")
    private int hosts = 1;

    @Option(
            names = "--bytes",
            paramLabel = "SIZE",
            converter = Converters.ToBytes.class,
            description = "The larger of a rank's two buffers (1M).")
    private long bytes = 1 << 20;

    @Option(
            names = {"-d", "--datatype", "--type"},
            paramLabel = "TYPE",
            converter = Converters.ToType.class,
            description = "Such as int32 or bfloat16 (float).")
    private ElementType type = ElementType.FLOAT;

    @Option(names = "--round-robin", description = "Deal ranks to hosts in turn, rather than in blocks.")
    private boolean roundRobin;

    @Override
    public void run() {
        String plainName = name.replaceFirst("[vV]$", "");
        boolean varies = !plainName.equals(name);
        Collective collective = Collective.named(plainName);
        if (collective == null || (varies && !collective.hasBlocks())) {
            throw new ParameterException(
                    spec.commandLine(),
                    "there is no collective '" + name + "'; valid: " + Collective.words()
                            + "; and gatherv, scatterv, allgatherv, alltoallv, reducescatterv");
        } else if (ranks < 1 || ranks > MAX_RANKS || hosts < 1 || hosts > ranks) {
            throw new ParameterException(
                    spec.commandLine(),
                    "give --ranks from 1 to " + MAX_RANKS + ", and --hosts from 1 to the number of ranks");
        }
        Settings settings = Settings.resolve(Config.defaults());
        Topology topology = Topology.of(IntStream.range(0, ranks)
                .mapToObj(rank -> roundRobin ? rank % hosts : (int) ((long) rank * hosts / ranks))
                .toList());
        TuningInputs inputs = TuningInputs.load(settings);
        AlgorithmSelector selector =
                new AlgorithmSelector(new Layout(topology, settings.isOn(Setting.SHM), 1), settings, inputs.tuning());
        int blocks = collective.hasBlocks() ? ranks : 1;
        long count = collective == Collective.BARRIER ? 0 : Math.ceilDiv(bytes, (long) blocks * type.byteSize());
        long signature = Signature.of(collective, CallOrigin.PLAIN, varies, type.dataType, Operator.SUM, 0);
        CallShape shape = CallShape.of(signature, Operator.SUM, count, ranks, settings.isOn(Setting.REPRODUCIBLE));
        printCandidates(selector, shape, varies);
        inputs.plans().stream()
                .filter(plan -> !varies
                        && count > 0
                        && plan.ranks() == ranks
                        && plan.standsInFor(collective, 0, Operator.SUM, type.dataType, shape.order())
                        && plan.chunkCount(count * blocks, type.dataType) >= 0)
                .findFirst()
                .ifPresentOrElse(
                        plan -> printChoice(plan.toString(), "the plans setting, " + settings.text(Setting.PLANS)),
                        () -> printChoice(selector, shape, settings, topology));
    }

    private void printChoice(AlgorithmSelector selector, CallShape shape, Settings settings, Topology topology) {
        Choice choice = selector.choose(shape.paired() ? shape.withBytes(0) : shape);
        String algorithm = choice.algorithm().name();
        String basis = shape.paired() && hosts == 1
                ? "default, as no size is known to all ranks"
                : selector.isShort(shape)
                        ? "the table of short calls, which agrees with the cost model"
                        : "the cost model";
        if (algorithm.equals(settings.text(Setting.ALGORITHM))) {
            basis = "the algorithm setting";
        } else if (algorithm.equals(selector.tunedRule(shape).algorithm())) {
            basis = "the tuning file " + settings.text(Setting.TUNING);
        }
        printChoice(
                algorithm + ", channels " + choice.channels() + ", chunk " + choice.chunkBytes() + " bytes"
                        + (choice.algorithm().variant().isEmpty()
                                ? ""
                                : "; " + choice.algorithm().variant())
                        + (choice.shortBlockBytes() == 0
                                ? ""
                                : "; blocks over " + choice.shortBlockBytes() + " bytes go direct"),
                basis);
        if (hosts > 1) {
            printPrediction(selector, shape, choice, topology);
        }
    }

    private void printPrediction(AlgorithmSelector selector, CallShape shape, Choice choice, Topology topology) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                Locale.ROOT,
                "messages from a rank in one window: at most %d, of which %d to other hosts%n",
                busiestRanksMessages(shape, choice, topology, false),
                busiestRanksMessages(shape, choice, topology, true));
        List<Double> nanos = selector.predict(shape, choice).nanosByFabric();
        for (int i = 0; i < nanos.size(); i++) {
            Fabric fabric = selector.fabrics().get(i);
            double limitNanos = WireLimit.nanos(fabric, shape.collective(), topology, bytes);
            out.printf(
                    Locale.ROOT,
                    "predicted on %s (%.1f us a hop, %.0f MB/s, %.1f us a message): %.1f us, %.2f of the limit%n",
                    nameOf(fabric),
                    fabric.delayNanos() / 1000,
                    fabric.bytesPerNano() * 1000,
                    fabric.messageNanos() / 1000,
                    nanos.get(i) / 1000,
                    limitNanos / nanos.get(i));
        }
        out.flush();
    }

    /** Counted in the schedules of the root, and of the first two ranks of the last host. */
    private static long busiestRanksMessages(CallShape shape, Choice choice, Topology topology, boolean onlyRemote) {
        IntStream ofLastHost =
                IntStream.range(0, topology.ranks()).filter(rank -> topology.hostOf(rank) == topology.hosts() - 1);
        return IntStream.concat(IntStream.of(0), ofLastHost.limit(2))
                .mapToLong(rank -> choice
                        .algorithm()
                        .schedule(
                                new Role(
                                        shape.collective(),
                                        topology.ranks(),
                                        rank,
                                        0,
                                        choice.chunks(),
                                        shape.order(),
                                        false),
                                topology)
                        .rounds()
                        .stream()
                        .flatMap(List::stream)
                        .filter(step ->
                                step.sends() && !(onlyRemote && topology.hostOf(step.peer()) == topology.hostOf(rank)))
                        .count())
                .max()
                .orElseThrow();
    }

    private static String nameOf(Fabric fabric) {
        return fabric.equals(CostModel.FAST_FABRIC)
                ? "a fast fabric"
                : fabric.equals(CostModel.TCP) ? "TCP" : "the measured network";
    }

    private void printChoice(String choice, String basis) {
        spec.commandLine()
                .getOut()
                .printf("%nchoice: %s%nchosen by %s%n", choice, basis)
                .flush();
    }

    private void printCandidates(AlgorithmSelector selector, CallShape shape, boolean varies) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                Locale.ROOT,
                "%s of %d bytes: %s, %d ranks on %d %s%n",
                shape.collective().word() + (varies ? "v" : ""),
                bytes,
                type,
                ranks,
                hosts,
                hosts == 1 ? "host" : "hosts");
        out.println("Times are predictions from a cost model, not measurements; jccl tune measures.");
        out.println("Bytes within hosts are the busiest rank's, and bytes between hosts the busiest host's.");
        out.printf(
                Locale.ROOT,
                "%n%-14s %6s %19s %20s",
                "algorithm",
                "steps",
                "bytes within hosts",
                "bytes between hosts");
        List<String> times = hosts == 1
                ? List.of("predicted time (us)")
                : selector.fabrics().stream()
                        .map(fabric -> "us on " + nameOf(fabric))
                        .toList();
        times.forEach(heading -> out.printf("  %12s", heading));
        out.println(hosts == 1 ? "" : "  variant");
        for (AlgorithmSelector.Candidate candidate : selector.candidates(shape)) {
            Cost window = candidate.window();
            out.printf(
                    Locale.ROOT,
                    "%-14s %6.0f %19.0f %20.0f",
                    candidate.algorithm().name(),
                    window.localSteps() + window.remoteSteps(),
                    hosts == 1
                            ? window.localBytes()
                            : candidate.windows() * window.pace().localBytes(),
                    candidate.windows() * window.pace().linkBytes());
            for (int i = 0; i < times.size(); i++) {
                out.printf(
                        Locale.ROOT,
                        "  %" + Math.max(12, times.get(i).length()) + ".1f",
                        candidate.nanosByFabric().get(i) / 1000);
            }
            out.println(hosts == 1 ? "" : ("  " + candidate.algorithm().variant()).stripTrailing());
        }
    }
}
