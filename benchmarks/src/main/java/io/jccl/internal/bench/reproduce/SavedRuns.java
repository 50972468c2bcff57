package io.jccl.internal.bench.reproduce;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.jccl.internal.bench.Stats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The folder of finished runs, each named CASE.RUN.json or CASE.RUN.txt. A figure that no run has is NaN. */
record SavedRuns(Path folder) {
    /** The reports of one case. */
    record Reports(List<JsonNode> runs) {
        double median(String pointer) {
            return SavedRuns.median(runs.stream()
                    .map(run -> run.at(pointer))
                    .filter(JsonNode::isNumber)
                    .mapToDouble(JsonNode::asDouble));
        }

        /** An out-of-place figure, at the size with that index. */
        double atSize(int index, String figure) {
            return median("/rows/" + index + "/out_of_place/" + figure);
        }

        double meanRatio(String placement) {
            return median("/summary/" + placement + "_ratios/geometric_mean");
        }
    }

    Reports reports(String name) {
        return new Reports(texts(name, "json").map(SavedRuns::parse).toList());
    }

    /** For each run, the numbers that it printed. */
    List<List<Double>> numbers(String name) {
        return texts(name, "txt")
                .map(text -> text.lines()
                        .filter(line -> line.matches("\\d+\\.\\d+(E-?\\d+)?"))
                        .map(Double::valueOf)
                        .toList())
                .filter(numbers -> !numbers.isEmpty())
                .toList();
    }

    double memcpyGbPerS(int sizeIndex) {
        return median(numbers("memcpy").stream().mapToDouble(run -> run.get(sizeIndex)));
    }

    static double median(DoubleStream values) {
        double[] all = values.toArray();
        return all.length == 0 ? Double.NaN : Stats.median(DoubleStream.of(all));
    }

    private Stream<String> texts(String name, String extension) {
        String pattern = Pattern.quote(name) + "\\.\\d+\\." + extension;
        try (Stream<Path> files = Files.list(folder)) {
            Stream.Builder<String> texts = Stream.builder();
            for (Path file : files.toList()) {
                if (String.valueOf(file.getFileName()).matches(pattern)) {
                    texts.add(Files.readString(file));
                }
            }
            return texts.build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode parse(String json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
