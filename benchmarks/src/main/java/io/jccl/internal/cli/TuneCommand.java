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
import io.jccl.internal.tuning.Fabric;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningFile;
import io.jccl.internal.tuning.WireLimit;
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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code jccl tune}. */
@Command(
        name = "tune",
        description =
                "Measure the network, and the algorithms on this job's layout, and write a file for the tuning setting.")
final class TuneCommand implements Runnable {
    private static final List<Long> SIZES_BYTES =
            List.of(8L, 128L, 2L << 10, 16L << 10, 128L << 10, 1L << 20, 8L << 20, 64L << 20);

    private static final long MAX_BYTES = 1L << 30;

    /** How long each collective may wait for the JIT. Unused time passes to the next collective. */
    private static final long WARM_UP_NANOS = 6_000_000_000L;

    /** The first collective gets that time so many times over, as the JIT has most to compile then. */
    private static final int FIRST_WARM_UPS = 4;

    /** A default size is left out if its bytes would hold a link for longer. */
    private static final double MAX_LINK_NANOS = 200e6;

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
            converter = Converters.ToBytes.class,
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

    @Option(names = "--network", description = "Measure only the network between hosts. That file serves any layout.")
    private boolean onlyNetwork;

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
        if (onlyNetwork && !(names.isEmpty() && namedSizesBytes.isEmpty())) {
            throw new ParameterException(
                    spec.commandLine(), "--network times no collective, so it takes neither names nor --sizes");
        }
        try (Communicator world = Jccl.init(Tuner.UNSTEERED)) {
            if (world.allReduce(world.rank() == 0 && !canWriteFile(), ReduceOp.OR)) {
                throw new ParameterException(
                        spec.commandLine(),
                        "-o cannot write " + file + "; name a file in a folder that exists and may be written");
            }
            StringBuilder report = new StringBuilder();
            Fabric fabric = measureNetwork(world, report);
            Tuning tuning = (onlyNetwork ? Tuning.NONE : tune(world, fabric, collectives, report)).with(fabric);
            showProgress(world, 1, "done");
            if (world.rank() == 0) {
                write(TuningFile.format(tuning));
                spec.commandLine()
                        .getOut()
                        .println(report + "Wrote " + file + " for "
                                + (onlyNetwork ? "any layout" : tuning.describeLayout())
                                + ". Set JCCL_TUNING to its path to use it.");
            }
        }
    }

    private boolean canWriteFile() {
        Path folder = file.toAbsolutePath().getParent();
        return folder != null && Files.isDirectory(folder) && Files.isWritable(folder) && !Files.isDirectory(file);
    }

    private @Nullable Fabric measureNetwork(Communicator world, StringBuilder report) {
        if (Bootstrap.layoutOf(world).topology().hosts() == 1) {
            if (onlyNetwork) {
                throw new ParameterException(
                        spec.commandLine(),
                        "--network needs ranks on two hosts, but all are on one; give mpirun a host file and --map-by node");
            }
            return null;
        }
        showProgress(world, 0, "measuring the network");
        Fabric fabric = NetworkProbe.measure();
        report.append(String.format(
                Locale.ROOT,
                "The network has a delay of %.1f us, %.2f MB/s, %.2f us for each message, and an overlap of %.2f.%n",
                fabric.delayNanos() / 1e3,
                fabric.bytesPerNano() * 1e3,
                fabric.messageNanos() / 1e3,
                fabric.overlap()));
        return fabric;
    }

    private Tuning tune(
            Communicator world, @Nullable Fabric fabric, List<Collective> collectives, StringBuilder report) {
        Layout layout = Bootstrap.layoutOf(world);
        Map<Collective, List<Tuning.Rule>> rules = new EnumMap<>(Collective.class);
        report.append("The untuned choice's time over the best algorithm's, as a geometric mean over the sizes:\n");
        boolean warmsUp = fabric == null || !fabric.isSlow();
        long startNanos = System.nanoTime();
        long warmUpNanos = warmsUp ? (long) (WARM_UP_NANOS * layout.ranksPerCore()) : 0;
        long maxBytes = collectives.stream()
                .mapToLong(collective -> sizesBytes(collective, layout, fabric).getLast())
                .max()
                .orElseThrow();
        try (Arena arena = Arena.ofConfined()) {
            long count = Math.max(maxBytes / type.byteSize(), world.size());
            Span send = buffers.allocate(world, arena, type, count);
            Span recv = buffers.allocate(world, arena, type, count);
            for (int done = 0; done < collectives.size(); done++) {
                Collective collective = collectives.get(done);
                List<Long> sizes = sizesBytes(collective, layout, fabric);
                long warmUpDeadlineNanos = startNanos + (FIRST_WARM_UPS + done) * warmUpNanos;
                if (warmsUp) {
                    showProgress(world, (double) done / collectives.size(), collective.word() + ": warming up");
                    // The first pass only lets the JIT see every path.
                    try (Tuner tuner = new Tuner(world, fabric, collective, send, recv, warmUpDeadlineNanos)) {
                        sizes.stream().filter(bytes -> bytes < 1 << 20).forEach(bytes -> tuner.tune(bytes, bytes));
                    }
                }
                try (Tuner tuner = new Tuner(world, fabric, collective, send, recv, warmUpDeadlineNanos)) {
                    for (int size = 0; size < sizes.size(); size++) {
                        long bytes = sizes.get(size);
                        String winner =
                                tuner.tune(bytes, collective == Collective.BARRIER ? Long.MAX_VALUE : upToBytes(size));
                        showProgress(
                                world,
                                (done + (size + 1.0) / sizes.size()) / collectives.size(),
                                collective.word() + " of " + bytes + " bytes: " + winner);
                    }
                    rules.put(collective, tuner.rules());
                    report.append(
                            String.format(Locale.ROOT, "  %-14s %.2f%n", collective.word(), tuner.untunedOverBest()));
                }
            }
        }
        return Tuning.of(layout, rules);
    }

    /** A size stands for those up to about half way to the next. Sizes that were left out stay with the cost model. */
    private long upToBytes(int size) {
        List<Long> sizes = sizesBytes();
        long bytes = sizes.get(size);
        return size + 1 == sizes.size()
                ? Long.MAX_VALUE
                : Math.max(1, Math.min(3 * bytes, (bytes + sizes.get(size + 1)) / 2));
    }

    private List<Long> sizesBytes(Collective collective, Layout layout, @Nullable Fabric fabric) {
        if (collective == Collective.BARRIER) {
            return List.of(0L);
        } else if (fabric == null || !namedSizesBytes.isEmpty()) {
            return sizesBytes();
        }
        return SIZES_BYTES.stream()
                .filter(bytes -> bytes.equals(SIZES_BYTES.getFirst())
                        || WireLimit.nanos(fabric, collective, layout.topology(), bytes)
                                <= fabric.delayNanos() + MAX_LINK_NANOS)
                .toList();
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

    // Print whole lines, because launchers and batch logs buffer a partial one.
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
