package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.internal.bootstrap.Bootstrap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line: nccl-tests' flags, and a few of ours. */
final class Options {
    private static final int MAX_LIKELY_SIZES = 1000;
    private static final long DEFAULT_MIN_BYTES = 8;
    private static final long DEFAULT_MAX_BYTES = 64L << 20;
    private static final long DEFAULT_STEP_BYTES = 1L << 20;

    /** On a slow network the default sizes end at what a link carries in this time. */
    private static final double DEFAULT_MAX_LINK_SECONDS = 0.25;

    /** Smaller calls end sooner than a sleep can. */
    private static final long DEFAULT_OVERLAP_MIN_BYTES = 256L << 10;

    @Parameters(
            arity = "0..1",
            paramLabel = "TEST",
            completionCandidates = TestNames.class,
            description = "One of: ${COMPLETION-CANDIDATES}.")
    private @Nullable String test;

    @Option(
            names = {"-b", "--minbytes"},
            paramLabel = "SIZE",
            description = "First size (8). K, M and G are powers of 1024.")
    private @Nullable String minBytes;

    @Option(
            names = {"-e", "--maxbytes"},
            paramLabel = "SIZE",
            description = "Last size (64M).")
    private @Nullable String maxBytes;

    @Option(
            names = {"-i", "--stepbytes"},
            paramLabel = "SIZE",
            description = "Add this to each size.")
    private @Nullable String stepBytes;

    @Option(
            names = {"-f", "--stepfactor"},
            paramLabel = "N",
            description = "Multiply each size by this (2 without -i).")
    private @Nullable Integer stepFactor;

    @Option(names = "--sizes", paramLabel = "LIST", description = "Exactly these sizes, such as 8,1K,16K.")
    private @Nullable String sizes;

    @Option(
            names = {"-n", "--iters"},
            paramLabel = "N",
            description = "Timed iterations in a batch (about 5 ms' worth).")
    private @Nullable Integer iterations;

    @Option(
            names = {"-w", "--warmup_iters"},
            paramLabel = "N",
            description = "Untimed iterations (until the JIT has settled).")
    private @Nullable Integer warmupIterations;

    @Option(names = "--batches", paramLabel = "N", description = "Batches behind each figure (6 to 30).")
    private @Nullable Integer batches;

    @Option(
            names = {"-m", "--agg_iters"},
            paramLabel = "N",
            description = "Calls grouped in one iteration (1).")
    private int callsPerIteration = 1;

    @Option(
            names = {"-c", "--check"},
            paramLabel = "N",
            description = "0 turns checking off (1).")
    private int check = 1;

    @Option(
            names = {"-o", "--op"},
            paramLabel = "OPS",
            description = "sum (default), prod, min, max, avg, and, or, xor; a list, or all.")
    private @Nullable String ops;

    @Option(
            names = {"-d", "--datatype"},
            paramLabel = "TYPES",
            description =
                    "[u]int8, [u]int16, [u]int32, [u]int64, half, bfloat16, float (default), double; a list, or all.")
    private @Nullable String types;

    @Option(
            names = {"-r", "--root"},
            paramLabel = "RANK",
            description = "A rank (0), or all.")
    private @Nullable String root;

    @Option(
            names = {"-a", "--average"},
            paramLabel = "N",
            description = "The time shown: 0 rank 0's, 1 the mean, 2 the least, 3 the greatest (3).")
    private int average = 3;

    @Option(names = "--mode", paramLabel = "MODE", description = "blocking (default), async or prepared.")
    private @Nullable String mode;

    @Option(
            names = "--buffers",
            paramLabel = "KIND",
            description = "offheap (default), heap, or shared (from allocate).")
    private String buffers = "offheap";

    @Option(names = "--plan", paramLabel = "FILE", description = "Time this plan; it decides TEST, -o and -r.")
    private @Nullable Path planFile;

    @Option(
            names = "--only",
            paramLabel = "LIST",
            description = "For patterns, growth and wire: just these rows, such as scalar,halo.")
    private @Nullable String only;

    @Option(
            names = "--link",
            paramLabel = "RATE,DELAY",
            description =
                    "The link between hosts, such as 100Gbit/s,2us, for the share of the limit (as on-hosts or the tuning file has it).")
    private @Nullable String link;

    @Option(names = "--mixed", description = "First run every type, op and kind of memory, as a real program might.")
    private boolean mixed;

    @Option(names = "--compare", description = "Also time MPI's own call, on the same memory.")
    private boolean compare;

    @Option(
            names = {"-J", "--output_file"},
            paramLabel = "FILE",
            description = "Also write a JSON report.")
    @Nullable
    Path reportFile;

    @Option(names = "--block-sizes", description = "Sizes are of one rank's block, as OSU gives them.")
    private boolean blockSizes;

    @Option(
            names = {"-N", "--run_cycles"},
            paramLabel = "N",
            description = "Run it all so many times (1); 0 is for ever.")
    int cycles = 1;

    @Option(
            names = {"-T", "--timeout"},
            paramLabel = "SECONDS",
            description = "Fail if nothing moves for so long.")
    @Nullable
    String timeout;

    @picocli.CommandLine.Mixin
    private GpuOptions gpuOptions = new GpuOptions();

    static final class TestNames implements Iterable<String> {
        static List<String> all() {
            List<String> names = new ArrayList<>();
            Arrays.stream(TimedCollective.values())
                    .map(TimedCollective::toString)
                    .forEach(names::add);
            names.add(OverlapExperiment.NAME);
            names.add(PatternBenchmark.NAME);
            names.add(GrowthBenchmark.NAME);
            names.add(WireBenchmark.NAME);
            names.add(KernelBenchmark.NAME);
            return names;
        }

        @Override
        public Iterator<String> iterator() {
            return all().iterator();
        }
    }

    boolean hasPlan() {
        return planFile != null;
    }

    /** A hint for a command line that is valid, but probably not what was meant. */
    Optional<String> doubt(RunSettings settings) {
        return stepBytes == null || settings.sizesBytes().size() <= MAX_LIKELY_SIZES
                ? Optional.empty()
                : Optional.of("-i " + stepBytes + " is the step in bytes, and makes "
                        + settings.sizesBytes().size()
                        + " sizes. For iterations use -n, or for OSU's flags a name such as osu_allreduce");
    }

    RunSettings settings() {
        gpuOptions.check();
        requireAtLeast(0, "-N", cycles);
        TimedPlan plan = planFile == null ? null : new TimedPlan(planFile);
        String name = testName(plan);
        boolean overlap = name.equals(OverlapExperiment.NAME);
        TimedCollective collective = overlap
                        || isKernels()
                        || !patterns().isEmpty()
                        || !growths().isEmpty()
                        || !wireTests().isEmpty()
                ? TimedCollective.ALL_REDUCE
                : Choices.one("the test", name, List.of(TimedCollective.values()));
        requireAtLeast(1, "-f", stepFactor);
        requireAtLeast(1, "-n", iterations);
        requireAtLeast(0, "-w", warmupIterations);
        requireAtLeast(1, "--batches", batches);
        requireAtLeast(1, "-m", callsPerIteration);
        requireAtLeast(0, "-c", check);
        if (collective == TimedCollective.PING_PONG && callsPerIteration > 1) {
            throw new UsageException("pingpong has one message in flight, so -m must be 1; sendrecv takes more");
        }
        List<BenchOp> reductions = reductions(plan);
        List<Mode> modes = overlap ? List.of(Mode.ASYNC, Mode.PREPARED) : List.of(Mode.values());
        return new RunSettings(
                collective,
                overlap,
                sizesBytes(overlap ? DEFAULT_OVERLAP_MIN_BYTES : DEFAULT_MIN_BYTES),
                Choices.many(
                        "-d",
                        Objects.requireNonNullElse(types, isKernels() ? KernelBenchmark.USUAL_TYPES : "float"),
                        List.of(ElementType.values())),
                collective.shape.reduces() ? reductions : List.of(BenchOp.NONE),
                root(plan),
                mode == null ? modes.getFirst() : Choices.one("--mode", mode, modes),
                Choices.one("--buffers", buffers, List.of(Buffers.values())),
                callsPerIteration,
                iterations,
                warmupIterations,
                batches,
                Average.numbered(average),
                check > 0,
                mixed,
                compare,
                plan,
                link == null ? null : Link.parse(link));
    }

    /** Collective. Adds what depends on the job: its number of ranks, and its network. */
    RunSettings fit(RunSettings settings, Communicator world) {
        int factor = blockSizes && settings.collective().shape.split() != Shape.Split.NONE ? world.size() : 1;
        List<Long> sizesBytes =
                settings.sizesBytes().stream().map(bytes -> bytes * factor).toList();
        Link known = Bootstrap.layoutOf(world).topology().hosts() == 1
                ? null
                : link == null ? Link.discover(world) : settings.link();
        RunSettings fitted = settings.withSizes(sizesBytes).withLink(known);
        if (known == null
                || !known.toFabric().isSlow()
                || isKernels()
                || !(patterns().isEmpty() && growths().isEmpty() && wireTests().isEmpty())) {
            return fitted;
        }
        double lastBytes = sizes == null && maxBytes == null
                ? Math.max((double) sizesBytes.getFirst(), DEFAULT_MAX_LINK_SECONDS * known.bytesPerSecond())
                : Double.POSITIVE_INFINITY;
        return fitted.withFewCalls()
                .withSizes(
                        sizesBytes.stream().filter(bytes -> bytes <= lastBytes).toList());
    }

    /** Empty unless the test is {@code wire}. */
    List<TimedCollective> wireTests() {
        if (test == null || !testName(null).equals(WireBenchmark.NAME)) {
            return List.of();
        } else if (blockSizes
                || mixed
                || iterations != null
                || batches != null
                || (types + ops + root).matches(".*(,|all|-1).*")) {
            throw new UsageException(
                    "wire times single calls of one type, op and root; it takes no list of those, nor -n, --batches, --block-sizes or --mixed");
        }
        List<TimedCollective> valid = Stream.of(TimedCollective.values())
                .filter(collective ->
                        collective != TimedCollective.SEND_RECV && collective != TimedCollective.PING_PONG)
                .toList();
        return only == null ? WireBenchmark.USUAL : Choices.many("--only", only, valid);
    }

    /** Empty unless the test is {@code patterns}. */
    List<Pattern> patterns() {
        return rowsOf(PatternBenchmark.NAME, Pattern.values());
    }

    /** Empty unless the test is {@code growth}. */
    List<Growth> growths() {
        return rowsOf(GrowthBenchmark.NAME, Growth.values());
    }

    boolean isKernels() {
        boolean named = test != null && testName(null).equals(KernelBenchmark.NAME);
        if (named
                && (compare
                        || mixed
                        || Stream.of(minBytes, maxBytes, stepBytes, stepFactor, sizes, root, mode, warmupIterations)
                                .anyMatch(Objects::nonNull))) {
            throw new UsageException("kernels has its own size and calls; it takes -d, -o, -n, --batches and -J");
        }
        return named;
    }

    private <T> List<T> rowsOf(String suite, T[] all) {
        String name = test == null ? "" : testName(null);
        if (only != null
                && !List.of(PatternBenchmark.NAME, GrowthBenchmark.NAME, WireBenchmark.NAME)
                        .contains(name)) {
            throw new UsageException("--only chooses among patterns; use it as jccl bench patterns --only " + only);
        } else if (!name.equals(suite)) {
            return List.of();
        } else if (Stream.of(minBytes, maxBytes, stepBytes, stepFactor, sizes, ops, root, mode)
                .anyMatch(Objects::nonNull)) {
            throw new UsageException(
                    suite.equals(PatternBenchmark.NAME)
                            ? "patterns have their own sizes and calls; they take --only, --compare, -n, -w, --batches, -c and -J"
                            : "growth has its own sizes and calls; it takes --only, -n, --batches and -J");
        }
        return Choices.many("--only", only == null ? "all" : only, List.of(all));
    }

    private String testName(@Nullable TimedPlan plan) {
        if (test == null) {
            if (plan == null) {
                throw new UsageException("name a test; valid: " + Choices.list(TestNames.all()));
            }
            return plan.collective.toString();
        }
        String name = Choices.one("the test", test.replaceFirst("(?:.*/)?(.*)_perf$", "$1"), TestNames.all());
        if (plan != null && !name.equals(plan.collective.toString())) {
            throw new UsageException(plan + " is for " + plan.collective + ", not " + name + "; leave the test out");
        }
        return name;
    }

    private List<BenchOp> reductions(@Nullable TimedPlan plan) {
        if (ops == null) {
            return isKernels() ? KernelBenchmark.USUAL_OPS : List.of(plan == null ? BenchOp.SUM : plan.op());
        }
        List<BenchOp> named = Choices.many("-o", ops, BenchOp.REDUCTIONS);
        if (plan != null && plan.collective.shape.reduces() && !named.equals(List.of(plan.op()))) {
            throw new UsageException(plan + " reduces by " + plan.op() + "; leave -o out");
        }
        return named;
    }

    private List<Long> sizesBytes(long defaultMinBytes) {
        if (sizes != null) {
            if (minBytes != null || maxBytes != null || stepBytes != null || stepFactor != null) {
                throw new UsageException("--sizes takes the place of -b, -e, -i and -f: give one or the others");
            }
            return Arrays.stream(sizes.split(",", -1))
                    .map(size -> Sizes.parseBytes("--sizes", size))
                    .toList();
        }
        if (!wireTests().isEmpty()
                && Stream.of(minBytes, maxBytes, stepBytes, stepFactor).allMatch(Objects::isNull)) {
            return WireBenchmark.SIZES_BYTES;
        }
        // If only one end is given, the other's default moves so that the range is not empty.
        long last = bytes("-e", maxBytes, Math.max(DEFAULT_MAX_BYTES, bytes("-b", minBytes, 0)));
        long first = bytes("-b", minBytes, Math.min(defaultMinBytes, last));
        int factor = stepFactor != null ? stepFactor : stepBytes == null ? 2 : 1;
        return Sizes.sequence(first, last, bytes("-i", stepBytes, DEFAULT_STEP_BYTES), factor);
    }

    private static long bytes(String flag, @Nullable String text, long defaultBytes) {
        return text == null ? defaultBytes : Sizes.parseBytes(flag, text);
    }

    private @Nullable Integer root(@Nullable TimedPlan plan) {
        if (root == null) {
            return plan == null ? 0 : plan.root();
        }
        if (plan != null && plan.collective.shape.rooted() && !root.equals(String.valueOf(plan.root()))) {
            throw new UsageException(plan + " has root " + plan.root() + "; leave -r out");
        }
        if (root.equalsIgnoreCase("all") || root.equals("-1")) {
            return null;
        }
        if (!root.matches("\\d{1,9}")) {
            throw new UsageException("-r cannot be '" + root + "'; valid: a rank, all");
        }
        return Integer.valueOf(root);
    }

    private static void requireAtLeast(int least, String flag, @Nullable Integer value) {
        if (value != null && value < least) {
            throw new UsageException(flag + " cannot be " + value + "; valid: " + least + " or more");
        }
    }
}
