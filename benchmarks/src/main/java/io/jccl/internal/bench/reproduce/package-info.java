/** The programs that {@code benchmarks/reproduce} runs, beside {@code jccl bench}. */
@NullMarked
package io.jccl.internal.bench.reproduce;

import org.jspecify.annotations.NullMarked;
