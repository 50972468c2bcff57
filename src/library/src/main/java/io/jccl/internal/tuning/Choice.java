package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Algorithm;

/**
 * How a call is to run.
 *
 * @param chunks how many chunks a window has
 * @param shortBlockBytes where only pairs know their counts and the algorithm packs: the longest block that it takes. Longer ones go
 *     direct. Otherwise 0
 */
public record Choice(Algorithm algorithm, int channels, int chunks, long chunkBytes, int shortBlockBytes) {}
