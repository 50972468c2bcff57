package io.jccl.internal.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Unmatched;

/** The flags of the OSU Micro-Benchmarks, which use our letters for other things. */
@SuppressWarnings("JdkObsolete") // picocli passes arguments in a Stack.
final class OsuFlags {
    private static final String PREFIX = "osu_";
    private static final String MAX_SIZE = "1M";

    /** For these tests, OSU's size is that of one rank's block. */
    private static final List<String> BY_BLOCK = List.of("allgather", "alltoall", "gather", "scatter");

    /** {@code MAX}, {@code MIN:MAX} or {@code MIN:}. */
    @Option(names = {"-m", "--message-size"})
    String sizes = MAX_SIZE;

    @Option(names = {"-i", "--iterations"})
    @Nullable
    String iterations;

    @Option(names = {"-x", "--warmup"})
    @Nullable
    String warmUp;

    @Option(names = {"-T", "--type"})
    @Nullable
    String type;

    @Option(names = {"-d", "--accelerator"})
    @Nullable
    String accelerator;

    @Option(
            names = {"-f", "--full", "-c", "--validation", "-l", "--in-place", "-z", "--tail-lat", "-M", "--mem-limit"},
            arity = "0..1",
            parameterConsumer = SkipValue.class)
    @Nullable
    String ignored;

    /** Flags of {@code jccl bench} itself. They win over what OSU's flags and defaults say. */
    @Unmatched
    List<String> ours = new ArrayList<>();

    /** If the test's name starts with {@code osu_}, rewrites the command line as one of ours before it is parsed. */
    static final class Rewriter implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> words, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
            String program = words.isEmpty() ? "" : words.peek().replaceFirst(".*/", "");
            if (program.startsWith(PREFIX)) {
                words.pop();
                OsuFlags flags = new OsuFlags();
                try {
                    parse(flags, words.reversed());
                    words.clear();
                    words.addAll(
                            flags.translate(program.substring(PREFIX.length())).reversed());
                } catch (UsageException | ParameterException mistake) {
                    throw new ParameterException(command.commandLine(), mistake.getMessage(), mistake);
                }
            }
            return false;
        }
    }

    /** Drops an optional value. By itself, picocli would take a following flag of ours for that value. */
    static final class SkipValue implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> words, ArgSpec flag, CommandSpec command) {
            if (!words.isEmpty() && !words.peek().startsWith("-")) {
                words.pop();
            }
        }
    }

    private static ParseResult parse(Object flags, List<String> words) {
        return new CommandLine(flags)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUnmatchedArgumentsAllowed(true)
                .parseArgs(words.toArray(String[]::new));
    }

    private List<String> translate(String name) {
        if (accelerator != null) {
            throw new UsageException("-d " + accelerator + " needs GPUs; leave it out, or give a type with -T");
        }
        boolean nonBlocking = name.startsWith("i");
        String test = switch (name.substring(nonBlocking ? 1 : 0)) {
            case "latency" -> "pingpong";
            case "reduce_scatter_block" -> "reducescatter";
            case String other -> other;
        };
        ParseResult given = parse(new Options(), ours);
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        values.put("-a", "1");
        values.put("-d", type != null ? type.replace("mpi_", "") : test.contains("reduce") ? "float" : "int8");
        values.put("-n", iterations);
        values.put("-w", warmUp);
        values.put("--mode", nonBlocking ? "async" : null);
        if (!given.hasMatchedOption("--sizes")) {
            int colon = sizes.indexOf(':');
            values.put("-b", colon < 1 ? "1" : sizes.substring(0, colon));
            values.put("-e", colon == sizes.length() - 1 ? MAX_SIZE : sizes.substring(colon + 1));
        }

        List<String> words = new ArrayList<>(List.of(test));
        words.addAll(ours);
        values.forEach((flag, value) -> {
            if (value != null && !given.hasMatchedOption(flag)) {
                words.addAll(List.of(flag, value));
            }
        });
        if (BY_BLOCK.contains(test.replaceFirst("v$", "")) && !given.hasMatchedOption("--block-sizes")) {
            words.add("--block-sizes");
        }
        return words;
    }
}
