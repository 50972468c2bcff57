package io.jccl.internal.engine;

import io.jccl.internal.log.Mistakes;
import io.jccl.internal.trace.Tracer;
import org.jspecify.annotations.Nullable;

/**
 * How one communicator's engine runs.
 *
 * @param workers how many threads may run its channels, the caller's included
 * @param trace null unless the job is traced
 */
public record EngineOptions(
        int workers, long timeoutNanos, Mistakes mistakes, Tracer.@Nullable Rows trace, boolean profiled) {}
