package io.jccl.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.SerializedTransport;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This process's part in a job of MPI ranks. MPI starts and ends once, so its state is the process's. */
public final class MpiJob {
    private static volatile @Nullable ManagedMpi own;
    private static @Nullable ExternalMpi external;
    private static volatile @Nullable Binding joined;

    /** Why MPI could not be started or used. Another try would wait for ever for ranks that make none. */
    private static @Nullable String failedStart;

    private MpiJob() {}

    /** A new communicator of all ranks. */
    public static Communicator world(Settings settings) {
        Binding binding = start(settings);
        // The rest waits for other ranks, so it runs outside the lock.
        ManagedMpi managed = own;
        if (binding == null) {
            return ThreadJob.alone(settings);
        } else if (managed != null) {
            return managed.open(settings);
        }
        return external(binding).open(() -> Bindings.checkedWorld(binding.duplicateWorld()), settings);
    }

    /** A new communicator over a transport that the program's own MPI communicator gives. */
    public static Communicator wrap(Binding binding, Supplier<Transport> duplicate, Settings settings) {
        if (!binding.isStarted()) {
            throw new IllegalStateException("MPI has not been started; call MPI.Init first, or use Jccl.init");
        }
        return external(binding).open(duplicate, settings);
    }

    /** Ends every rank, or this process if it is in no MPI job. */
    public static void abort(int exitStatus) {
        System.out.flush();
        System.err.flush();
        try {
            Binding binding = joined;
            if (binding != null && binding.isStarted() && !binding.isFinished()) {
                SerializedTransport.exclusively(() -> binding.abort(exitStatus));
            }
        } finally {
            Runtime.getRuntime().halt(exitStatus);
        }
    }

    /** 0 if this process is in no MPI job. */
    public static int appNumber() {
        Binding binding = joined;
        int[] number = {0};
        if (binding != null && binding.isStarted() && !binding.isFinished()) {
            SerializedTransport.exclusively(() -> number[0] = Math.max(0, binding.appNumber()));
        }
        return number[0];
    }

    /** Ends this process with this status, even while the JVM is shutting down with another. */
    static void halt(int exitStatus) {
        System.out.flush();
        System.err.flush();
        Runtime.getRuntime().halt(exitStatus);
    }

    static Transport guarded(Transport transport, ThreadLevel level) {
        return level == ThreadLevel.SERIALIZED ? new SerializedTransport(transport) : transport;
    }

    /** Starts MPI unless it is running, and returns its binding. Returns null if this process is a world by itself. */
    private static synchronized @Nullable Binding start(Settings settings) {
        if (failedStart != null) {
            throw new JcclException("an earlier init has failed: " + failedStart);
        } else if (own == null) {
            boolean wanted = Bindings.isMpiWanted(settings);
            Binding binding = wanted || Bindings.hasProgramLoadedMpiJar() ? Bindings.find(settings) : null;
            if (binding != null && binding.isStarted()) {
                return binding;
            } else if (binding == null || !wanted) {
                return null;
            }
            joined = binding;
            try {
                own = new ManagedMpi(
                        binding, settings.isDefault(Setting.THREADS) ? ThreadLevel.MULTIPLE : ThreadLevel.SERIALIZED);
            } catch (JcclException failure) {
                failedStart = String.valueOf(failure.getMessage());
                throw failure;
            }
            outlastClassLoader();
        }
        CrashHandler.install(requireNonNull(joined));
        return joined;
    }

    private static void outlastClassLoader() {
        if (MpiJob.class.getClassLoader() instanceof AutoCloseable) {
            Preloader.loadFrom(MpiJob.class);
        }
    }

    private static synchronized ExternalMpi external(Binding binding) {
        if (binding.isFinished()) {
            throw new IllegalStateException(
                    "MPI has ended, and cannot start again; call MPI.Finalize after the last use of jccl");
        }
        if (external == null) {
            ThreadLevel level = binding.threadLevel();
            if (level == ThreadLevel.ONE_THREAD && !binding.isMainThread()) {
                throw Proxy.wrongThread();
            }
            external = new ExternalMpi(level);
            external.endWith(binding);
            joined = binding;
            outlastClassLoader();
        }
        CrashHandler.install(binding);
        return external;
    }
}
