package io.jccl.internal.bench;

import io.jccl.internal.settings.ValueSyntax;
import java.util.ArrayList;
import java.util.List;

/** Message sizes, spelt and stepped as nccl-tests does. */
final class Sizes {
    private static final long MAX_BYTES = 1L << 40;
    private static final int MAX_SIZES = 100_000;

    private Sizes() {}

    static long parseBytes(String flag, String text) {
        long bytes = ValueSyntax.bytes(text);
        if (bytes < 0 || bytes > MAX_BYTES) {
            throw new UsageException(
                    flag + " cannot be '" + text + "'; valid: sizes up to 1T, such as 8, 8K, 8KB, 8KiB, 1.5M or 1G");
        }
        return bytes;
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
