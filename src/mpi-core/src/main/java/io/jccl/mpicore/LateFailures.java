package io.jccl.mpicore;

import io.jccl.api.JcclException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps the failure of a freed request or communicator, which has no call left to throw it, for {@code MPI.Finalize}. */
final class LateFailures {
    record Kept(CommBacking comm, RuntimeException failure) {}

    private static final AtomicReference<@Nullable Kept> FIRST = new AtomicReference<>();

    private LateFailures() {}

    /** Only the first is kept. */
    static void keepForFinalize(CommBacking comm, RuntimeException failure) {
        FIRST.compareAndSet(null, new Kept(comm, failure));
    }

    /** As {@link #keepForFinalize}, unless the program has already been told that this communicator is broken. */
    static void keepUnlessReported(CommBacking comm, JcclException failure) {
        if (!comm.hasReportedFailure) {
            keepForFinalize(comm, failure);
        }
    }

    static @Nullable Kept take() {
        return FIRST.getAndSet(null);
    }
}
