package io.jccl.internal.bench.ffm;

import io.jccl.internal.bench.BenchCase;
import io.jccl.internal.bench.BenchOp;
import io.jccl.internal.bench.Buffers;
import io.jccl.internal.bench.ElementType;
import io.jccl.internal.bench.Mpi;
import io.jccl.internal.bench.NonBlockingCall;
import io.jccl.internal.bench.Operands;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.ffm.Abi;
import io.jccl.internal.transport.ffm.MpiLibrary;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;

/** MPI through the foreign function API, as {@code binding=ffm} calls it. */
public final class FfmSide implements Mpi {
    private final MpiLibrary library;
    private final Binding lifeCycle;

    public FfmSide(MpiLibrary library, Binding lifeCycle) {
        this.library = library;
        this.lifeCycle = lifeCycle;
    }

    @Override
    public void start(ThreadLevel level) {
        lifeCycle.start(
                level == ThreadLevel.SINGLE
                        ? io.jccl.internal.transport.ThreadLevel.ONE_THREAD
                        : io.jccl.internal.transport.ThreadLevel.MULTIPLE);
    }

    @Override
    public String describe() {
        return library.version() + " through direct calls";
    }

    @Override
    public Optional<String> whyNoEquivalent(BenchCase row, boolean inPlace, boolean nonBlocking, Buffers buffers) {
        if (buffers == Buffers.HEAP) {
            return Optional.of("libmpi does not take arrays; mpi.jar does");
        } else if (row.op() == BenchOp.AVG) {
            return Optional.of("MPI has no avg");
        } else if (row.op() != BenchOp.NONE && (row.type() == ElementType.HALF || row.type() == ElementType.BFLOAT16)) {
            return Optional.of("MPI cannot reduce " + row.type());
        }
        return row.wholeCount() > Integer.MAX_VALUE ? Optional.of("MPI's counts stop short of 2^31") : Optional.empty();
    }

    @Override
    public Runnable blocking(Operands operands) {
        return new NativeCalls(library, Arena.global(), operands).blocking();
    }

    @Override
    public List<NonBlockingCall> deferred(Operands operands) {
        return new NativeCalls(library, Arena.global(), operands).deferred();
    }

    @Override
    public void finish() {
        lifeCycle.finish();
    }

    @Override
    public void abort(int exitStatus) {
        if (lifeCycle.isStarted() && !lifeCycle.isFinished()) {
            NativeCall.of(library, "MPI_Abort", library.handle(Abi.Handle.COMM_WORLD), exitStatus)
                    .run();
        }
    }
}
