package io.jccl.internal.bootstrap;

import io.jccl.api.JcclException;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The thread that starts MPI and later ends it. MPI demands one thread for both, and none of the program's need live that long. */
final class MpiThread extends Thread {
    private final Binding binding;
    private final ThreadLevel wanted;
    private final Semaphore started = new Semaphore(0);
    private final Semaphore mayFinish = new Semaphore(0);
    private @Nullable Transport world;
    private @Nullable Throwable failure;

    MpiThread(Binding binding, ThreadLevel wanted) {
        super("jccl-mpi");
        this.binding = binding;
        this.wanted = wanted;
        setDaemon(true);
    }

    /** Returns a transport over all ranks. The caller only waits: {@code MPI_Init} calls setenv, which can crash a thread in getenv. */
    Transport startMpi() {
        start();
        started.acquireUninterruptibly();
        if (world == null) {
            throw new JcclException(
                    failure instanceof JcclException
                            ? String.valueOf(failure.getMessage())
                            : "MPI did not start: " + failure,
                    failure);
        }
        return world;
    }

    /** Lets the thread call {@code MPI_Finalize}. It ends when that has returned. */
    void finishMpi() {
        mayFinish.release();
    }

    @Override
    public void run() {
        try {
            binding.start(wanted);
            if (binding.threadLevel() == ThreadLevel.ONE_THREAD) {
                throw new JcclException("this MPI library has no thread support; use one built with it");
            }
            world = Bindings.checkedWorld(binding.duplicateWorld());
        } catch (RuntimeException | Error thrown) {
            failure = thrown;
            return;
        } finally {
            started.release();
        }
        mayFinish.acquireUninterruptibly();
        binding.finish();
    }
}
