package io.jccl.internal.bootstrap;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.comm.OpenCommunicators;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.connection.shm.ShmRecvConnection;
import io.jccl.internal.connection.shm.ShmSendConnection;
import io.jccl.internal.engine.Network;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.reduce.Kernel;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Loads and links what init and the first calls need while {@code MPI_Init} runs, which mostly sleeps. It makes those calls on a
 * world of one rank in memory, so no list of classes has to be kept up to date.
 *
 * <p>{@code MPI_Init} calls {@code setenv}, which can crash a thread that is in {@code getenv}. The JVM calls {@code getenv} to word
 * a failed system call, and when it searches its libraries for a native method. So a rehearsal makes no call that can fail, and
 * is not the first to use a file or a channel. It is skipped where it would run the program's code: under a logger that prints
 * debug lines, or a class loader of the program's own.
 */
final class Rehearsal extends Thread {
    /** Enough for the JIT's first tier to take the calls up, and too few to bias what its second tier assumes. */
    private static final int MAX_REPEATS = 400;

    private volatile boolean mpiHasStarted;

    private Rehearsal() {
        super("jccl-rehearsal");
        setDaemon(true);
    }

    /** Call it before MPI starts, and {@link #end} it before using the library. */
    static Rehearsal begin() {
        Rehearsal rehearsal = new Rehearsal();
        if (!Log.isDebugEnabled() && ClassLoader.getSystemClassLoader().equals(Rehearsal.class.getClassLoader())) {
            // This links the native methods with which a rehearsal reads /proc.
            Cores.ofThisProcess();
            rehearsal.start();
        }
        return rehearsal;
    }

    void end() {
        mpiHasStarted = true;
        Threads.join(this);
    }

    @Override
    public void run() {
        Transport transport = ThreadTransport.connect(1).getFirst();
        Handshake.run(transport);
        Network network = new Network(transport, new Proxy(ThreadLevel.ONE_THREAD), false);
        // It has no peer to say goodbye to and holds no thread, so it is left to the collector.
        Communicator alone = new Bootstrap(network, OpenCommunicators.UNCOUNTED)
                .openFirst(Settings.defaults(), transport, ThreadLevel.ONE_THREAD);
        makeCalls(alone);
        // Shared memory reads its words this way, and the JVM generates a dozen classes for the first read.
        Staging block = Staging.borrow(Long.BYTES);
        RawMemory.getLong(block.address());
        Staging.giveBack(block);
        // One rank has no use for these, and initialising them could open files.
        Set<Class<?>> linked = new HashSet<>();
        for (Class<?> root : List.of(
                ShmSendConnection.class, ShmRecvConnection.class, Kernel.class, CrashHandler.class, LastHook.class)) {
            link(root, linked);
        }
        for (int i = 0; i < MAX_REPEATS && !mpiHasStarted; i++) {
            makeCalls(alone);
        }
    }

    private static void makeCalls(Communicator alone) {
        Span data = Span.of(new double[1]);
        alone.sendRecv(data, 0, Span.of(new double[1]), 0, 0);
        alone.allReduce(0.0, ReduceOp.SUM);
        alone.allReduce(data, ReduceOp.SUM);
    }

    /** Links a class of the library and the types of its fields, without initialising them. */
    private static void link(Class<?> type, Set<Class<?>> linked) {
        if (type.getName().startsWith("io.jccl.") && linked.add(type)) {
            for (Field field : type.getDeclaredFields()) {
                link(field.getType(), linked);
            }
        }
    }
}
