package io.jccl.internal.cli;

import io.jccl.api.Config;
import io.jccl.internal.algorithm.Cost;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.AlgorithmSelector;
import io.jccl.internal.tuning.CallShape;
import io.jccl.internal.tuning.Choice;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningFile;
import java.io.PrintWriter;
import java.nio.file.Path;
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

    @Parameters(paramLabel = "COLLECTIVE", description = "Such as allreduce or alltoall.")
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

    @Option(names = "--round-robin", description = "Deal ranks to hosts in turn, rather than in blocks.")
    private boolean roundRobin;

    @Override
    public void run() {
        Collective collective = Collective.named(name);
        if (collective == null) {
            throw new ParameterException(
                    spec.commandLine(), "there is no collective '" + name + "'; valid: " + Collective.words());
        } else if (ranks < 1 || ranks > MAX_RANKS || hosts < 1 || hosts > ranks) {
            throw new ParameterException(
                    spec.commandLine(),
                    "give --ranks from 1 to " + MAX_RANKS + ", and --hosts from 1 to the number of ranks");
        }
        Settings settings = Settings.resolve(Config.defaults());
        Topology topology = Topology.of(IntStream.range(0, ranks)
                .mapToObj(rank -> roundRobin ? rank % hosts : (int) ((long) rank * hosts / ranks))
                .toList());
        Tuning tuning = settings.isDefault(Setting.TUNING)
                ? Tuning.NONE
                : TuningFile.read(Path.of(settings.text(Setting.TUNING)));
        AlgorithmSelector selector =
                new AlgorithmSelector(new Layout(topology, settings.isOn(Setting.SHM), 1), settings, tuning);
        long shapeBytes =
                collective == Collective.BARRIER ? 0 : collective.hasBlocks() ? Math.ceilDiv(bytes, ranks) : bytes;
        Order order =
                collective.reduces() && ranks > 2 && settings.isOn(Setting.REPRODUCIBLE) ? Order.SERIAL : Order.ANY;
        print(selector, new CallShape(collective, shapeBytes, Float.BYTES, order, false, true, false));
    }

    private void print(AlgorithmSelector selector, CallShape shape) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                Locale.ROOT,
                "%s of %d bytes: %d ranks on %d %s%n",
                shape.collective().word(),
                bytes,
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
        Choice choice = selector.choose(shape);
        out.printf(
                Locale.ROOT,
                "%nchoice: %s, channels %d, chunk %d bytes%n",
                choice.algorithm().name(),
                choice.channels(),
                choice.chunkBytes());
        out.flush();
    }
}
