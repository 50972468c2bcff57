package io.jccl.internal.bench;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Looks up a word from the command line among values that spell themselves with {@code toString}. */
final class Choices {
    private Choices() {}

    static <T> T one(String flag, String word, List<T> valid) {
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
                .filter(value -> normalize(value.toString()).equals(normalize(word)))
                .findFirst()
                .orElseThrow(() ->
                        new UsageException(flag + " cannot be '" + word + "'; valid: " + list(valid) + alsoValid));
    }

    private static String normalize(String word) {
        return word.strip().toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }
}
