package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import java.lang.foreign.Arena;
import java.util.Locale;
import java.util.function.BiFunction;

/** The ways in which programs call, that a loop of one call hides. */
enum Pattern {
    SCALAR(500, ShortPatterns::scalar),
    SIZES(1, ShortPatterns::sizes),
    BARRIER(500, ShortPatterns::barrier),
    HALO(100, ShortPatterns::halo),
    MANY_ASYNC(4, ShortPatterns::manyAsync),
    MANY_GROUP(4, ShortPatterns::manyGroup),
    SPLIT(50, ShortPatterns::split),
    FRESH_ALLREDUCE(1, LongPatterns::freshAllReduce),
    FRESH_ALLTOALL(1, LongPatterns::freshAllToAll),
    BF16(4, LongPatterns::brainFloats),
    AVG(4, LongPatterns::average),
    INPLACE_ALLTOALL(8, LongPatterns::inPlaceAllToAll),
    LATE(1, LongPatterns::late),
    TENSORS(1, TensorPatterns::model),
    TENSORS_BF16(1, TensorPatterns::modelViaBrainFloats),
    SMALL_TENSORS(20, TensorPatterns::small),
    HALO_STAR(10, GridPatterns::star),
    HALO_BOX(10, GridPatterns::box),
    FACE(20, GridPatterns::face),
    TRANSPOSE(1, TransposePattern::fft),
    INDEXED(200, SparsePatterns::indexed),
    GHOSTS_FILL(20, SparsePatterns::fill),
    GHOSTS_COMBINE(20, SparsePatterns::combine),
    EXCHANGE(100, GridPatterns::exchange),
    NPY_SAVE(1, FilePatterns::save),
    NPY_LOAD(1, FilePatterns::load);

    /** How many run back to back in one timed batch. */
    final int iterations;

    @SuppressWarnings("ImmutableEnumChecker") // References to static methods.
    private final BiFunction<Communicator, Arena, Workload> setUp;

    Pattern(int iterations, BiFunction<Communicator, Arena, Workload> setUp) {
        this.iterations = iterations;
        this.setUp = setUp;
    }

    Workload on(Communicator world, Arena arena) {
        return setUp.apply(world, arena);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
