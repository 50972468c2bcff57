package io.jccl.internal.cli;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bootstrap.Bootstrap;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code jccl tune}. */
@Command(
        name = "tune",
        description = "Measure the algorithms on this job's layout, and write a file for the tuning setting.")
final class TuneCommand implements Runnable {
    private static final int BAR_WIDTH = 30;

    /** How long each collective may wait for the JIT. What it leaves passes to the next; the first compiles the most. */
    private static final long WARM_UP_NANOS = 6_000_000_000L;

    private static final int FIRST_WARM_UPS = 4;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "The file to write.")
    private Path file = Path.of("");

    @Parameters(paramLabel = "COLLECTIVE", description = "Tune only these (all).")
    private List<String> names = List.of();

    @Override
    public void run() {
        List<Collective> collectives = names.isEmpty()
                ? List.of(Collective.values())
                : names.stream().map(this::collective).distinct().toList();
        try (Communicator world = Jccl.init(Tuner.UNSTEERED);
                Arena arena = Arena.ofConfined()) {
            Path folder = file.toAbsolutePath().getParent();
            if (world.allReduce(
                    world.rank() == 0
                            && (folder == null
                                    || !Files.isDirectory(folder)
                                    || !Files.isWritable(folder)
                                    || Files.isDirectory(file)),
                    ReduceOp.OR)) {
                throw new ParameterException(
                        spec.commandLine(),
                        "-o cannot write " + file + "; name a file in a folder that exists and may be written");
            }
            Map<Collective, List<Tuning.Rule>> rules = new EnumMap<>(Collective.class);
            String gains = tune(world, arena, collectives, rules);
            if (world.rank() == 0) {
                Tuning tuning = Tuning.of(Bootstrap.layoutOf(world), rules);
                write(TuningFile.format(tuning));
                spec.commandLine()
                        .getOut()
                        .println(
                                "The untuned choice's time over the best algorithm's, as a geometric mean over the sizes:\n"
                                        + gains + "Wrote " + file + " for " + tuning.describeLayout()
                                        + ". Set JCCL_TUNING to its path to use it.");
            }
        }
    }

    private String tune(
            Communicator world, Arena arena, List<Collective> collectives, Map<Collective, List<Tuning.Rule>> rules) {
        long bytes = Math.max(Tuner.SIZES_BYTES.getLast(), (long) Float.BYTES * world.size());
        Span send = Span.of(arena.allocate(bytes, 64), DataType.FLOAT32);
        Span recv = Span.of(arena.allocate(bytes, 64), DataType.FLOAT32);
        StringBuilder gains = new StringBuilder();
        long startNanos = System.nanoTime();
        long warmUpNanos = (long) (WARM_UP_NANOS * Bootstrap.layoutOf(world).ranksPerCore());
        for (int done = 0; done < collectives.size(); done++) {
            Collective collective = collectives.get(done);
            List<Long> sizes =
                    Tuner.SIZES_BYTES.subList(0, collective == Collective.BARRIER ? 1 : Tuner.SIZES_BYTES.size());
            long warmUpDeadlineNanos = startNanos + (FIRST_WARM_UPS + done) * warmUpNanos;
            // The first pass only lets the JIT see every path.
            for (int pass = 0; pass < 2; pass++) {
                try (Tuner tuner = new Tuner(world, collective, send, recv, warmUpDeadlineNanos)) {
                    for (int size = 0; size < sizes.size() && (pass == 1 || sizes.get(size) < 1 << 20); size++) {
                        showProgress(
                                world,
                                (done + (pass + (double) size / sizes.size()) / 2) / collectives.size(),
                                collective.word());
                        tuner.tune(sizes.get(size));
                    }
                    rules.put(collective, tuner.rules());
                    gains.append(
                            pass == 0
                                    ? ""
                                    : String.format(
                                            Locale.ROOT, "  %-14s %.2f%n", collective.word(), tuner.untunedOverBest()));
                }
            }
        }
        showProgress(world, 1, "done");
        return gains.toString();
    }

    private void showProgress(Communicator world, double fraction, String label) {
        if (world.rank() == 0) {
            int filled = (int) (fraction * BAR_WIDTH);
            spec.commandLine()
                    .getErr()
                    .printf(
                            Locale.ROOT,
                            "\r[%s%s] %3.0f%% %-14s%s",
                            "#".repeat(filled),
                            "-".repeat(BAR_WIDTH - filled),
                            100 * fraction,
                            label,
                            fraction == 1 ? "\n" : "")
                    .flush();
        }
    }

    private Collective collective(String name) {
        Collective collective = Collective.named(name);
        if (collective == null) {
            throw new ParameterException(
                    spec.commandLine(), "there is no collective '" + name + "'; valid: " + Collective.words());
        }
        return collective;
    }

    // An earlier file stays whole until the new one is.
    private void write(String text) {
        Path partial = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid());
        try {
            Files.move(Files.writeString(partial, text), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new JcclException(
                    "cannot write " + file + ": " + failure + ". This is what it would have held:\n" + text, failure);
        }
    }
}
