package io.jccl.internal.cli;

import io.jccl.api.Config;
import io.jccl.internal.algorithm.Cost;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.bench.ElementType;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.AlgorithmSelector;
import io.jccl.internal.tuning.CallShape;
import io.jccl.internal.tuning.Choice;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.TuningInputs;
import java.io.PrintWriter;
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
            converter = Size.class,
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
                        () -> printChoice(selector, shape, settings));
    }

    private void printChoice(AlgorithmSelector selector, CallShape shape, Settings settings) {
        Choice choice = selector.choose(shape);
        String algorithm = choice.algorithm().name();
        String basis = shape.paired() ? "default, as no size is known to all ranks" : "the cost model";
        if (algorithm.equals(settings.text(Setting.ALGORITHM))) {
            basis = "the algorithm setting";
        } else if (algorithm.equals(selector.tunedRule(shape).algorithm())) {
            basis = "the tuning file " + settings.text(Setting.TUNING);
        }
        printChoice(algorithm + ", channels " + choice.channels() + ", chunk " + choice.chunkBytes() + " bytes", basis);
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
                "%n%-14s %8s %20s %20s %20s%n",
                "algorithm",
                "steps",
                "bytes within hosts",
                "bytes between hosts",
                "predicted time (us)");
        for (AlgorithmSelector.Candidate candidate : selector.candidates(shape)) {
            Cost cost = candidate.cost();
            out.printf(
                    Locale.ROOT,
                    "%-14s %8.0f %20.0f %20.0f %20.1f%n",
                    candidate.algorithm().name(),
                    cost.localSteps() + cost.remoteSteps(),
                    cost.localBytes(),
                    cost.remoteBytes(),
                    candidate.predictedNanos() / 1000);
        }
    }
}
