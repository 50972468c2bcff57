package io.jccl.internal.bench;

import io.jccl.api.Span;
import io.jccl.internal.bench.Shape.Flow;
import java.util.Optional;

/** MPI's own collectives on the world communicator, through one binding. {@code MpiBindings} finds implementations. */
public interface Mpi extends Side {
    enum ThreadLevel {
        SINGLE,
        MULTIPLE
    }

    /** Starts MPI, on the thread that makes every later call. */
    void start(ThreadLevel level);

    /** The library and the binding, for the table's heading. */
    String describe();

    /** Why MPI has no such call through this binding, if it has none. Every rank must give the same answer. */
    Optional<String> whyNoEquivalent(BenchCase row, boolean inPlace, boolean nonBlocking, Buffers buffers);

    /** Ends MPI, which waits for every rank. */
    void finish();

    /** Ends the whole job without waiting. */
    void abort(int exitStatus);

    /** MPI's in-place reduce-scatter leaves a rank's block at the start of the buffer, not where the block lay. */
    @Override
    default Span result(Operands operands) {
        Shape shape = operands.row().collective().shape;
        return operands.inPlace() && shape.reduces() && shape.flow() == Flow.WHOLE_TO_BLOCK
                ? operands.whole().slice(0, operands.recv().count())
                : operands.recv();
    }
}
