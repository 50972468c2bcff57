package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import io.jccl.internal.transport.ThreadLevel;
import java.util.List;
import java.util.Optional;

/** jccl in MPI's place, for ranks that are threads. Like MPI it has no avg; if idle, its calls do nothing. */
record StandInMpi(Communicator world, boolean idle) implements Mpi {
    @Override
    public Runnable blocking(Operands operands) {
        return idle ? () -> {} : new JcclSide(world, Mode.BLOCKING, null).blocking(operands);
    }

    @Override
    public List<NonBlockingCall> deferred(Operands operands) {
        return new JcclSide(world, Mode.ASYNC, null).deferred(operands);
    }

    @Override
    public Span result(Operands operands) {
        return operands.recv();
    }

    @Override
    public Optional<String> whyNoEquivalent(BenchCase row, boolean inPlace, boolean nonBlocking, Buffers buffers) {
        return row.op() == BenchOp.AVG ? Optional.of("no avg") : Optional.empty();
    }

    @Override
    public String describe() {
        return "a stand-in";
    }

    @Override
    public void start(ThreadLevel level) {}

    @Override
    public void finish() {}

    @Override
    public void abort(int exitStatus) {}
}
