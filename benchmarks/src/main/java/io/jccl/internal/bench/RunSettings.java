package io.jccl.internal.bench;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks for, checked as far as it can be without knowing the rank count. Null means that the
 * benchmark chooses, or for {@code root} every rank in turn.
 */
record RunSettings(
        TimedCollective collective,
        boolean overlap,
        List<Long> sizesBytes,
        List<ElementType> types,
        List<BenchOp> ops,
        @Nullable Integer root,
        Mode mode,
        Buffers buffers,
        int callsPerIteration,
        @Nullable Integer iterations,
        @Nullable Integer warmupIterations,
        @Nullable Integer batches,
        Average average,
        boolean check,
        boolean mixed,
        boolean compare,
        @Nullable TimedPlan plan,
        @Nullable Link link) {

    String testName() {
        return overlap ? OverlapExperiment.NAME : collective.toString();
    }

    /** A plan has only its own aliasing. */
    boolean times(boolean inPlace) {
        return plan != null ? plan.allows(inPlace) : !inPlace || collective.hasInPlace(defersCalls());
    }

    RunSettings withSizes(List<Long> other) {
        return with(collective, other, ops, iterations, warmupIterations, batches, link);
    }

    RunSettings withCollective(TimedCollective other) {
        return with(
                other,
                sizesBytes,
                other.shape.reduces() ? ops : List.of(BenchOp.NONE),
                iterations,
                warmupIterations,
                batches,
                link);
    }

    RunSettings withLink(@Nullable Link other) {
        return with(collective, sizesBytes, ops, iterations, warmupIterations, batches, other);
    }

    /** Where the flags leave it open, as few calls as give a median. */
    RunSettings withFewCalls() {
        return with(
                collective,
                sizesBytes,
                ops,
                requireNonNullElse(iterations, 1),
                requireNonNullElse(warmupIterations, 1),
                requireNonNullElse(batches, 3),
                link);
    }

    private RunSettings with(
            TimedCollective collective,
            List<Long> sizesBytes,
            List<BenchOp> ops,
            @Nullable Integer iterations,
            @Nullable Integer warmupIterations,
            @Nullable Integer batches,
            @Nullable Link link) {
        return new RunSettings(
                collective,
                overlap,
                sizesBytes,
                types,
                ops,
                root,
                mode,
                buffers,
                callsPerIteration,
                iterations,
                warmupIterations,
                batches,
                average,
                check,
                mixed,
                compare,
                plan,
                link);
    }

    /** Whether calls are started and awaited, rather than made one at a time. */
    boolean defersCalls() {
        return mode != Mode.BLOCKING || callsPerIteration > 1;
    }

    /** Blocking calls meet MPI at its best, without locks; the others need jccl's background thread. */
    Mpi.ThreadLevel threadLevel() {
        return mode == Mode.BLOCKING ? Mpi.ThreadLevel.SINGLE : Mpi.ThreadLevel.MULTIPLE;
    }
}
