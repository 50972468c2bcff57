package io.jccl.internal.bench;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Looks up a word from the command line among values that spell themselves with {@code toString}. */
public final class Choices {
    /** Other suites' words for ours. */
    private static final Map<String, String> SYNONYMS = Map.ofEntries(
            Map.entry("bcast", "broadcast"),
            Map.entry("exscan", "exclusivescan"),
            Map.entry("float16", "half"),
            Map.entry("fp16", "half"),
            Map.entry("bf16", "bfloat16"),
            Map.entry("float32", "float"),
            Map.entry("fp32", "float"),
            Map.entry("float64", "double"),
            Map.entry("fp64", "double"),
            Map.entry("char", "int8"),
            Map.entry("int", "int32"),
            Map.entry("long", "int64"));

    private Choices() {}

    public static <T> T one(String flag, String word, List<T> valid) {
        return find(flag, word, valid, "");
    }

    /** Takes a comma-separated list, or {@code all}. */
    static <T> List<T> many(String flag, String words, List<T> valid) {
        if (normalize(words).equals("all")) {
            return valid;
        }
        return Arrays.stream(words.split(",", -1))
                .map(word -> find(flag, word, valid, ", all"))
                .distinct()
                .toList();
    }

    static String list(List<?> valid) {
        return valid.stream().map(Object::toString).collect(joining(", "));
    }

    static String spell(Enum<?> value) {
        return normalize(value.name());
    }

    private static <T> T find(String flag, String word, List<T> valid, String alsoValid) {
        return valid.stream()
                .filter(value -> meaningOf(value.toString()).equals(meaningOf(word)))
                .findFirst()
                .orElseThrow(() ->
                        new UsageException(flag + " cannot be '" + word + "'; valid: " + list(valid) + alsoValid));
    }

    private static String meaningOf(String word) {
        return SYNONYMS.getOrDefault(normalize(word), normalize(word));
    }

    private static String normalize(String word) {
        return word.strip().toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }
}
