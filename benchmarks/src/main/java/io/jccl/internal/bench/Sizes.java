package io.jccl.internal.bench;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Message sizes, spelt and stepped as nccl-tests does. */
final class Sizes {
    private static final Pattern SIZE = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)\\s*(?:([kmg])(?:i?b)?|b)?");
    private static final long MAX_BYTES = 1L << 40;
    private static final int MAX_SIZES = 100_000;

    private Sizes() {}

    static long parseBytes(String flag, String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (size.matches()) {
            int power = size.group(2) == null ? 0 : "kmg".indexOf(size.group(2)) + 1;
            BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
            if (bytes.compareTo(BigDecimal.valueOf(MAX_BYTES)) <= 0) {
                return bytes.setScale(0, RoundingMode.DOWN).longValueExact();
            }
        }
        throw new UsageException(
                flag + " cannot be '" + text + "'; valid: sizes up to 1024G, such as 8, 8K, 8KB, 8KiB, 1.5M or 1G");
    }

    /** Multiplies by {@code factor} if that is above 1, else adds {@code stepBytes}. */
    static List<Long> sequence(long minBytes, long maxBytes, long stepBytes, int factor) {
        if (minBytes > maxBytes) {
            throw new UsageException("-b (" + minBytes + " bytes) is above -e (" + maxBytes + " bytes)");
        }
        if (factor <= 1 && stepBytes == 0) {
            throw new UsageException("the size would never grow: give -i above 0 or -f above 1");
        }
        List<Long> sizes = new ArrayList<>();
        long bytes = minBytes;
        while (bytes <= maxBytes) {
            if (sizes.size() == MAX_SIZES) {
                throw new UsageException("that makes more than " + MAX_SIZES + " sizes: give a larger -i, or use -f");
            }
            sizes.add(bytes);
            if (factor > 1 && bytes > maxBytes / factor) {
                break; // before the product can overflow
            }
            bytes = factor > 1 ? Math.max(1, bytes * factor) : bytes + stepBytes;
        }
        return List.copyOf(sizes);
    }
}
