/**
 * {@code jccl bench}: nccl-tests' benchmark, over jccl's public API. {@link io.jccl.internal.bench.TimedCollective} says
 * what can be measured, and {@code Benchmark} runs the sweep.
 */
@NullMarked
package io.jccl.internal.bench;

import org.jspecify.annotations.NullMarked;
