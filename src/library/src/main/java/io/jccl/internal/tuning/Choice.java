package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Algorithm;

/**
 * How a call is to run.
 *
 * @param chunks how many chunks a window has
 * @param shortBlockBytes the longest block that the algorithm packs; longer ones are sent directly. It is 0 unless the
 *     algorithm packs, and only a block's sender and receiver know its count
 */
public record Choice(Algorithm algorithm, int channels, int chunks, long chunkBytes, int shortBlockBytes) {}
