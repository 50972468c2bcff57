package io.jccl.mpicore;

import io.jccl.api.JcclException;
import java.util.function.Supplier;

/** An interrupt withdraws jccl's blocking receives and probes. MPI's go on, and the thread's flag stays set. */
final class Uninterrupted {
    private Uninterrupted() {}

    static <T> T get(Supplier<T> receive) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return receive.get();
                } catch (JcclException failure) {
                    if (!(failure.getCause() instanceof InterruptedException) || !Thread.interrupted()) {
                        throw failure;
                    }
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
