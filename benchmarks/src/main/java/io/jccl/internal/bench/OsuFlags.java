package io.jccl.internal.bench;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.function.Supplier;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Rewrites a command line of the OSU Micro-Benchmarks, where the same letters mean other things, as one of ours. */
final class OsuFlags implements IParameterPreprocessor {
    private static final String PREFIX = "osu_";

    /** OSU gives their size for one rank's block. */
    private static final List<String> BY_BLOCK = List.of("allgather", "alltoall", "gather", "scatter");

    @Override
    @SuppressWarnings("JdkObsolete") // The stack is picocli's.
    public boolean preprocess(Stack<String> words, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
        String program = words.isEmpty() ? "" : words.peek().replaceFirst(".*/", "");
        if (program.startsWith(PREFIX)) {
            words.pop();
            Deque<String> flags = new ArrayDeque<>(words.reversed());
            words.clear();
            try {
                words.addAll(
                        translate(program.substring(PREFIX.length()), flags).reversed());
            } catch (UsageException mistake) {
                throw new ParameterException(command.commandLine(), mistake.getMessage(), mistake);
            }
        }
        return false;
    }

    private static List<String> translate(String name, Deque<String> flags) {
        boolean nonBlocking = name.startsWith("i");
        String test = switch (name.substring(nonBlocking ? 1 : 0)) {
            case "latency" -> "pingpong";
            case "reduce_scatter_block" -> "reducescatter";
            case String other -> other;
        };
        List<String> ours = new ArrayList<>(List.of(test));
        Map<String, String> values = new LinkedHashMap<>();
        values.put("-a", "1");
        values.put("-d", test.contains("reduce") ? "float" : "int8");
        setSizes("1M", values);
        while (!flags.isEmpty()) {
            // A value may be attached, as in -i100 and --iterations=100.
            String[] parts = flags.remove().split("(?<=^-[a-zA-Z])(?=.)|(?<=^--[-a-z]{1,30})=", 2);
            Supplier<String> value = () -> parts.length > 1 ? parts[1] : next(parts[0], flags);
            switch (parts[0]) {
                case "-m", "--message-size" -> setSizes(value.get(), values);
                case "-i", "--iterations" -> values.put("-n", value.get());
                case "-x", "--warmup" -> values.put("-w", value.get());
                case "-T", "--type" -> values.put("-d", value.get().replace("mpi_", ""));
                case "-M", "--mem-limit" -> {
                    var _ = value.get();
                }
                case "-f", "--full", "-c", "--validation", "-l", "--in-place", "-z", "--tail-lat" -> {}
                case "-d", "--accelerator" ->
                    throw new UsageException("-d " + value.get() + " needs GPUs; leave it out, or give a type with -T");
                default -> ours.addAll(List.of(parts));
            }
        }
        if (nonBlocking) {
            ours.add("--mode=async");
        }
        if (BY_BLOCK.contains(test.replaceFirst("v$", ""))) {
            ours.add("--block-sizes");
        }
        ours.forEach(values::remove);
        if (ours.contains("--sizes")) {
            values.keySet().removeAll(List.of("-b", "-e"));
        }
        values.forEach((flag, text) -> ours.addAll(List.of(flag, text)));
        return ours;
    }

    /** {@code MAX}, {@code MIN:MAX} or {@code MIN:}. */
    private static void setSizes(String range, Map<String, String> values) {
        int colon = range.indexOf(':');
        values.put("-b", colon < 1 ? "1" : range.substring(0, colon));
        values.put("-e", colon == range.length() - 1 ? "1M" : range.substring(colon + 1));
    }

    private static String next(String flag, Deque<String> flags) {
        if (flags.isEmpty()) {
            throw new UsageException(flag + " needs a value");
        }
        return flags.remove();
    }
}
