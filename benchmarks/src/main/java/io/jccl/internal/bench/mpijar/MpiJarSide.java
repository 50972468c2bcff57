package io.jccl.internal.bench.mpijar;

import io.jccl.internal.bench.BenchCase;
import io.jccl.internal.bench.BenchOp;
import io.jccl.internal.bench.Buffers;
import io.jccl.internal.bench.Mpi;
import io.jccl.internal.bench.NonBlockingCall;
import io.jccl.internal.bench.Operands;
import io.jccl.internal.bench.TimedCollective;
import io.jccl.internal.transport.ThreadLevel;
import java.util.List;
import java.util.Optional;
import mpi.MPI;

/** MPI through mpi.jar. */
public final class MpiJarSide implements Mpi {
    /** Loads the JNI library, so that an unusable mpi.jar is found out before anything starts. */
    public MpiJarSide() {
        MpiJarCall.once(MPI::isInitialized);
    }

    @Override
    public void start(ThreadLevel level) {
        int required = level == ThreadLevel.SINGLE ? MPI.THREAD_SINGLE : MPI.THREAD_MULTIPLE;
        MpiJarCall.once(() -> {
            if (MPI.InitThread(new String[0], required) < required) {
                throw new IllegalStateException("this MPI does not provide THREAD_" + level);
            }
        });
    }

    @Override
    public String describe() {
        return MPI.getLibVersion().split("[,\n]", 2)[0].strip() + " through mpi.jar";
    }

    @Override
    public Optional<String> whyNoEquivalent(BenchCase row, boolean inPlace, boolean nonBlocking, Buffers buffers) {
        if (nonBlocking && buffers == Buffers.HEAP) {
            return Optional.of("mpi.jar's non-blocking calls do not take arrays");
        }
        if (row.op() == BenchOp.AVG) {
            return Optional.of("MPI has no avg");
        }
        if (row.op() != BenchOp.NONE && !MpiJarOperands.canReduce(row.type())) {
            return Optional.of("mpi.jar cannot reduce " + row.type());
        }
        if (inPlace
                && (row.collective() == TimedCollective.ALL_TO_ALL
                        || row.collective() == TimedCollective.ALL_TO_ALL_V)) {
            return Optional.of("mpi.jar has no in-place " + row.collective());
        }
        if (row.sizeBytes() > MpiJarOperands.MAX_BYTES) {
            return Optional.of("mpi.jar's buffers stop short of 2 GiB");
        }
        return Optional.empty();
    }

    @Override
    public Runnable blocking(Operands operands) {
        return BlockingCalls.bind(operands);
    }

    @Override
    public List<NonBlockingCall> deferred(Operands operands) {
        return NonBlockingCalls.bind(operands);
    }

    @Override
    public void finish() {
        MpiJarCall.once(MPI::Finalize);
    }

    @Override
    public void abort(int exitStatus) {
        MpiJarCall.once(() -> {
            if (MPI.isInitialized() && !MPI.isFinalized()) {
                MPI.COMM_WORLD.abort(exitStatus);
            }
        });
    }
}
