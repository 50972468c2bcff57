package mpi;

import io.jccl.Jccl;
import io.jccl.api.AbortedException;
import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.TruncationException;
import io.jccl.api.WrongTypeException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a call's body, and gives what goes wrong in it to the error handler. */
final class Errors {
    /**
     * How long a rank that was told of another's failure waits before it aborts, so that the failing rank prints first
     * and sets the exit status.
     */
    private static final long COURTESY_NANOS = 1_000_000_000;

    /** What may throw MPI's checked exception. */
    interface Checked<T> {
        T get() throws MPIException;
    }

    private record Kept(CommBacking comm, RuntimeException failure) {}

    private static final AtomicReference<@Nullable Kept> KEPT = new AtomicReference<>();

    private Errors() {}

    static <T> T get(@Nullable Comm comm, Function<CommBacking, T> body) throws MPIException {
        CommBacking state = stateOf(comm);
        try {
            return body.apply(state);
        } catch (Fault
                | JcclException
                | IllegalArgumentException
                | IllegalStateException
                | ArithmeticException thrown) {
            throw handle(state, thrown);
        }
    }

    /** For a call that has no communicator, and so has the handler of {@code COMM_WORLD}. */
    static <T> T get(Supplier<T> body) throws MPIException {
        return get(MPI.COMM_WORLD, _ -> body.get());
    }

    static void run(Runnable body) throws MPIException {
        run(MPI.COMM_WORLD, _ -> body.run());
    }

    static void run(@Nullable Comm comm, Consumer<CommBacking> body) throws MPIException {
        get(comm, state -> {
            body.accept(state);
            return state;
        });
    }

    static CommBacking stateOf(@Nullable Comm comm) throws MPIException {
        MPI.check();
        CommBacking state = comm == null ? null : comm.state;
        if (state == null) {
            throw handle(
                    MPI.COMM_WORLD.getErrhandler(),
                    new Fault(MPI.ERR_COMM, "the communicator is null or has been freed"));
        }
        return state;
    }

    static <T> T unchecked(Checked<T> body) {
        try {
            return body.get();
        } catch (MPIException failure) {
            throw new IllegalStateException(failure.getMessage(), failure);
        }
    }

    /**
     * Keeps the failure of a freed request or communicator, which has no call left to throw it, for {@code
     * MPI.Finalize}. Only the first is kept.
     */
    static void keepForFinalize(CommBacking comm, RuntimeException failure) {
        KEPT.compareAndSet(null, new Kept(comm, failure));
    }

    /** As {@link #keepForFinalize}, unless the program has already been told that this communicator is broken. */
    static void keepUnlessReported(CommBacking comm, JcclException failure) {
        if (!comm.hasReportedFailure) {
            keepForFinalize(comm, failure);
        }
    }

    static void throwKept() throws MPIException {
        Kept kept = KEPT.getAndSet(null);
        if (kept != null) {
            throw handle(kept.comm, kept.failure);
        }
    }

    static MPIException handle(CommBacking comm, RuntimeException thrown) {
        if (thrown instanceof JcclException) {
            comm.hasReportedFailure = true;
        }
        return handle(comm.handler, thrown);
    }

    /** Ends the job if the handler says so, and otherwise returns the exception. */
    static MPIException handle(Errhandler handler, RuntimeException thrown) {
        int errorClass = classOf(thrown);
        MPIException exception =
                new MPIException(errorClass, errorClass, nameOf(errorClass) + ": " + inMpiTerms(thrown));
        exception.initCause(thrown instanceof Fault ? null : thrown);
        if (handler.handle != Errhandler.getReturn()) {
            for (long start = System.nanoTime();
                    thrown instanceof AbortedException && System.nanoTime() - start < COURTESY_NANOS; ) {
                LockSupport.parkNanos(COURTESY_NANOS / 10);
            }
            StringWriter report = new StringWriter();
            exception.printStackTrace(new PrintWriter(report));
            System.err.print("jccl: rank " + Environment.worldRank
                    + " ends the job, as its error handler is not MPI.ERRORS_RETURN: " + report);
            Jccl.abort(errorClass);
        }
        return exception;
    }

    private static int classOf(RuntimeException thrown) {
        return switch (thrown) {
            case Fault fault -> fault.errorClass;
            case MismatchException _ -> MPI.ERR_NOT_SAME;
            case TruncationException _ -> MPI.ERR_TRUNCATE;
            case WrongTypeException _ -> MPI.ERR_TYPE;
            case JcclException _ -> MPI.ERR_OTHER;
            case IllegalStateException _ -> MPI.ERR_REQUEST;
            default -> MPI.ERR_ARG;
        };
    }

    /**
     * Rewords one of jccl's messages in MPI's terms. The program knows nothing of spans or {@code Blocks}, nor that V
     * collectives travel as bytes.
     */
    private static String inMpiTerms(RuntimeException thrown) {
        return String.valueOf(thrown.getMessage())
                .replaceAll(", or [^,;]*Span\\.as", "")
                .replaceAll("\\bspan", "buffer")
                .replaceAll("^(recv|data) names", "the receive buffer's datatype or displacements name")
                .replaceAll("(V\\(UINT8.* \\d+) elements", "$1 bytes")
                .replaceAll("\\b(send|recv)Blocks", "$1counts");
    }

    private static String nameOf(int errorClass) {
        for (java.lang.reflect.Field field : MPI.class.getFields()) {
            try {
                if (field.getName().startsWith("ERR_") && field.getInt(null) == errorClass) {
                    return "MPI_" + field.getName();
                }
            } catch (IllegalAccessException impossible) {
                throw new LinkageError("a public field cannot be read", impossible);
            }
        }
        return "error " + errorClass;
    }
}
