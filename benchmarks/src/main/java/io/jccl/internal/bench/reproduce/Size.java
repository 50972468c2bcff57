package io.jccl.internal.bench.reproduce;

import java.util.List;

/** A size at which the targets are set. */
record Size(String label, long bytes) {
    static final List<Size> ALL = List.of(
            new Size("8 B", 8),
            new Size("1 KiB", 1L << 10),
            new Size("16 KiB", 16L << 10),
            new Size("256 KiB", 256L << 10),
            new Size("4 MiB", 4L << 20),
            new Size("64 MiB", 64L << 20));
}
