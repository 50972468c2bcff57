package io.jccl.internal.cli;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bench.Buffers;
import io.jccl.internal.bench.ElementType;
import io.jccl.internal.bootstrap.Bootstrap;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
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
    private static final List<Long> SIZES_BYTES =
            List.of(8L, 128L, 2L << 10, 16L << 10, 128L << 10, 1L << 20, 8L << 20, 64L << 20);

    private static final long MAX_BYTES = 1L << 30;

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

    @Option(
            names = "--sizes",
            paramLabel = "SIZE",
            split = ",",
            converter = Size.class,
            description = "Sizes of the larger buffer, up to 1G (8,128,2K,16K,128K,1M,8M,64M).")
    private List<Long> namedSizesBytes = new ArrayList<>();

    @Option(
            names = {"-d", "--datatype", "--type"},
            paramLabel = "TYPE",
            converter = Converters.ToType.class,
            description = "Such as int32 or bfloat16 (float).")
    private ElementType type = ElementType.FLOAT;

    @Option(
            names = "--buffers",
            paramLabel = "KIND",
            converter = Converters.ToBuffers.class,
            description = "offheap (default), heap, or shared (from allocate).")
    private Buffers buffers = Buffers.OFFHEAP;

    @Parameters(paramLabel = "COLLECTIVE", description = "Tune only these (all).")
    private List<String> names = List.of();

    @Override
    public void run() {
        List<Collective> collectives = names.isEmpty()
                ? List.of(Collective.values())
                : names.stream().map(this::collective).distinct().toList();
        if (sizesBytes().getLast() > MAX_BYTES) {
            throw new ParameterException(spec.commandLine(), "--sizes goes up to 1G, whose rule serves all above it");
        }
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
        long count = Math.max(sizesBytes().getLast() / type.byteSize(), world.size());
        Span send = buffers.allocate(world, arena, type, count);
        Span recv = buffers.allocate(world, arena, type, count);
        StringBuilder gains = new StringBuilder();
        long startNanos = System.nanoTime();
        long warmUpNanos = (long) (WARM_UP_NANOS * Bootstrap.layoutOf(world).ranksPerCore());
        for (int done = 0; done < collectives.size(); done++) {
            Collective collective = collectives.get(done);
            List<Long> sizes = collective == Collective.BARRIER ? List.of(0L) : sizesBytes();
            long warmUpDeadlineNanos = startNanos + (FIRST_WARM_UPS + done) * warmUpNanos;
            showProgress(world, (double) done / collectives.size(), collective.word() + ": warming up");
            // The first pass only lets the JIT see every path.
            try (Tuner tuner = new Tuner(world, collective, send, recv, warmUpDeadlineNanos)) {
                sizes.stream().filter(bytes -> bytes < 1 << 20).forEach(bytes -> tuner.tune(bytes, bytes));
            }
            try (Tuner tuner = new Tuner(world, collective, send, recv, warmUpDeadlineNanos)) {
                for (int size = 0; size < sizes.size(); size++) {
                    long bytes = sizes.get(size);
                    // A size stands for those up to about half way to the next.
                    long upToBytes = size + 1 == sizes.size()
                            ? Long.MAX_VALUE
                            : Math.max(1, Math.min(3 * bytes, (bytes + sizes.get(size + 1)) / 2));
                    String winner = tuner.tune(bytes, upToBytes);
                    showProgress(
                            world,
                            (done + (size + 1.0) / sizes.size()) / collectives.size(),
                            collective.word() + " of " + bytes + " bytes: " + winner);
                }
                rules.put(collective, tuner.rules());
                gains.append(String.format(Locale.ROOT, "  %-14s %.2f%n", collective.word(), tuner.untunedOverBest()));
            }
        }
        showProgress(world, 1, "done");
        return gains.toString();
    }

    private List<Long> sizesBytes() {
        return namedSizesBytes.isEmpty()
                ? SIZES_BYTES
                : namedSizesBytes.stream()
                        .map(bytes -> Math.max(1, bytes))
                        .distinct()
                        .sorted()
                        .toList();
    }

    // Whole lines, as launchers and batch logs hold back a part of one.
    private void showProgress(Communicator world, double fraction, String label) {
        if (world.rank() == 0) {
            spec.commandLine()
                    .getErr()
                    .printf(Locale.ROOT, "%3.0f%% %s%n", 100 * fraction, label)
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
