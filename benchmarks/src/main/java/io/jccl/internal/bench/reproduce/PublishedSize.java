package io.jccl.internal.bench.reproduce;

import java.util.List;

/** A size at which the targets are set. */
record PublishedSize(String label, long bytes) {
    static final List<PublishedSize> ALL = List.of(
            new PublishedSize("8 B", 8),
            new PublishedSize("1 KiB", 1L << 10),
            new PublishedSize("16 KiB", 16L << 10),
            new PublishedSize("256 KiB", 256L << 10),
            new PublishedSize("4 MiB", 4L << 20),
            new PublishedSize("64 MiB", 64L << 20));
}
