package io.jccl.internal.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.api.AbortedException;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.memory.HeapReserve;
import io.jccl.internal.transport.Binding;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends the job when an exception escapes {@code main}. The JVM would otherwise wait, for its other threads and then in
 * {@code MPI_Finalize}, while the other ranks compute or hang.
 */
final class CrashHandler implements Thread.UncaughtExceptionHandler {

    private final Thread.UncaughtExceptionHandler previous;

    private final Binding binding;

    /** The stream and the message are allocated in advance, so that a rank with a full heap can still report that. */
    private final FileOutputStream standardError = new FileOutputStream(FileDescriptor.err);

    private final byte[] outOfMemoryMessage =
            "jccl: this rank has no heap left to print its error: java.lang.OutOfMemoryError\n".getBytes(UTF_8);

    private CrashHandler(Thread.UncaughtExceptionHandler previous, Binding binding) {
        this.binding = binding;
        this.previous = previous;
    }

    /** Watches the main thread, and the current one, which is starting the library. */
    static void install(Binding binding) {
        for (Thread thread : Threads.all()) {
            if (thread.getName().equals("main")) {
                install(thread, binding);
            }
        }
        install(Thread.currentThread(), binding);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        try {
            print(thread, thrown);
            long start = System.nanoTime();
            while (thrown instanceof AbortedException && System.nanoTime() - start < Durations.PEER_PRINTS_NANOS) {
                LockSupport.parkNanos(Durations.PEER_PRINTS_NANOS / 10);
            }
            // Not every launcher ends the other ranks when one exits with an error.
            if (!binding.isFinished()) {
                binding.abort(1);
            }
        } catch (IOException unprintable) {
            binding.abort(1);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private static void install(Thread thread, Binding binding) {
        Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
        if (handler != null && !(handler instanceof CrashHandler)) {
            thread.setUncaughtExceptionHandler(new CrashHandler(handler, binding));
        }
    }

    private void print(Thread thread, Throwable thrown) throws IOException {
        try {
            HeapReserve.release();
            previous.uncaughtException(thread, thrown);
            System.out.flush();
            System.err.flush();
        } catch (OutOfMemoryError stillFull) {
            standardError.write(outOfMemoryMessage);
        }
    }
}
