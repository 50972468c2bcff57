package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Algorithm;

/**
 * How a call is to run.
 *
 * @param chunks how many chunks a window has
 */
public record Choice(Algorithm algorithm, int channels, int chunks, long chunkBytes) {}
