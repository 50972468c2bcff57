package io.jccl.internal.settings;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads values as people type them. Each parser returns a canonical spelling, or says what it would have taken. */
public final class ValueSyntax {
    static final String AUTO = "auto";
    static final String[] ALGORITHMS = {
        AUTO,
        "ring",
        "tree",
        "doubling",
        "rabenseifner",
        "direct",
        "halving",
        "bruck",
        "binomial",
        "pairwise",
        "dissemination",
        "hierarchical",
        "collnet"
    };

    private static final String NUMBER = "(\\d{1,99}(?:\\.\\d{0,99})?|\\.\\d{1,99})\\s*";
    private static final String SIZE = NUMBER + "(?:([kmgt])(?:i?b)?|b)?";
    private static final String DURATION = NUMBER + "(ns|us|ms|s|sec|m|min|h|)";

    private ValueSyntax() {}

    static String oneOf(String text, String... words) {
        if (!List.of(words).contains(lower(text))) {
            throw new IllegalArgumentException("use one of " + String.join(", ", words));
        }
        return lower(text);
    }

    static String onOff(String text) {
        return switch (lower(text)) {
            case "on", "true", "yes", "1" -> "on";
            case "off", "false", "no", "0" -> "off";
            default -> throw new IllegalArgumentException("use on/off, true/false, yes/no or 1/0");
        };
    }

    static String countUpTo(String text, int max) {
        return autoOrUpTo(text, text.matches("\\d{1,9}") ? Long.parseLong(text) : -1, max, "a count from 1 to " + max);
    }

    static String sizeUpTo(String text, int maxBytes) {
        return autoOrUpTo(
                text,
                bytes(text),
                maxBytes,
                "a size from 1 to " + (maxBytes >> 20) + "M, such as 65536, 64K, 64KB or 64KiB");
    }

    /** Returns the bytes in a size such as {@code 1.5M}, or -1 if it is none. Units are powers of 1024. */
    public static long bytes(String text) {
        Matcher size = Pattern.compile(SIZE).matcher(lower(text.strip()));
        if (!size.matches()) {
            return -1;
        }
        int shift = size.group(2) == null ? 0 : 10 * (1 + "kmgt".indexOf(size.group(2)));
        return scaled(size.group(1), 1L << shift);
    }

    /** The canonical form is {@code off}, or nanoseconds. */
    static String duration(String text) {
        if (List.of("off", "none", "false", "no").contains(lower(text))) {
            return "off";
        }
        Matcher duration = Pattern.compile(DURATION).matcher(lower(text));
        long nanos = duration.matches()
                ? scaled(duration.group(1), unitOf(duration.group(2)).toNanos(1))
                : -1;
        if (nanos < 0) {
            throw new IllegalArgumentException("use off, or a duration such as 500ms, 30s, 5m or 2h (30 is seconds)");
        }
        return nanos == 0 ? "off" : Long.toString(nanos);
    }

    /** Returns an empty path for any of {@code words}. */
    static String pathUnless(String text, String... words) {
        try {
            return text.isEmpty() || List.of(words).contains(lower(text))
                    ? ""
                    : Path.of(text).toString();
        } catch (InvalidPathException bad) {
            throw new IllegalArgumentException("use a path: " + bad.getReason(), bad);
        }
    }

    private static TimeUnit unitOf(String suffix) {
        return switch (suffix) {
            case "ns" -> TimeUnit.NANOSECONDS;
            case "us" -> TimeUnit.MICROSECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            case "m", "min" -> TimeUnit.MINUTES;
            case "h" -> TimeUnit.HOURS;
            default -> TimeUnit.SECONDS;
        };
    }

    private static long scaled(String number, long factor) {
        BigInteger whole =
                new BigDecimal(number).multiply(BigDecimal.valueOf(factor)).toBigInteger();
        return whole.bitLength() < Long.SIZE ? whole.longValue() : -1;
    }

    private static String autoOrUpTo(String text, long value, long max, String expected) {
        if (lower(text).equals(AUTO)) {
            return AUTO;
        }
        if (value < 1 || value > max) {
            throw new IllegalArgumentException("use auto or " + expected);
        }
        return Long.toString(value);
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
