package io.jccl.mpicore;

import io.jccl.Jccl;
import io.jccl.api.AbortedException;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the bodies of a dialect's calls, and gives what goes wrong in them to the error handler. A communicator is null here
 * if it is MPI's null one or has been freed.
 *
 * @param <E> the dialect's {@code MPIException}
 */
public abstract class Calls<E extends Exception> {
    /**
     * How long a rank that was told of another's failure waits before it aborts, so that the failing rank prints first
     * and sets the exit status.
     */
    private static final long COURTESY_NANOS = 1_000_000_000;

    /** Makes the dialect's exception, with no cause. */
    protected abstract E exception(int errorCode, String message);

    /** Throws unless MPI is running. */
    public final void check() throws E {
        if (!Session.isRunning()) {
            throw exception(0, Session.wasStarted() ? "MPI is finalized." : "MPI is not initialized.");
        }
    }

    public final CommBacking usable(@Nullable CommBacking comm) throws E {
        check();
        if (comm == null) {
            throw handle(Session.world(), new Fault(ErrorClass.COMM, "the communicator is null or has been freed"));
        }
        return comm;
    }

    public final <T extends @Nullable Object> T get(@Nullable CommBacking comm, Function<CommBacking, T> body)
            throws E {
        CommBacking own = usable(comm);
        try {
            return body.apply(own);
        } catch (Fault
                | JcclException
                | IllegalArgumentException
                | IllegalStateException
                | ArithmeticException thrown) {
            throw handle(own, thrown);
        }
    }

    /** For a call that has no communicator, and so has the world's handler. It also works while MPI is not running. */
    public final <T extends @Nullable Object> T local(Supplier<T> body) throws E {
        try {
            return body.get();
        } catch (Fault
                | JcclException
                | IllegalArgumentException
                | IllegalStateException
                | ArithmeticException thrown) {
            throw Session.isRunning() ? handle(Session.world(), thrown) : handle(ErrorPolicy.RETURN, thrown);
        }
    }

    /** Makes a call that moves data, and waits for it or only starts it. */
    public final Collectives translate(@Nullable CommBacking comm, boolean waits, Consumer<Collectives> body) throws E {
        Collectives call = new Collectives(usable(comm), waits);
        try {
            try {
                body.accept(call);
            } catch (IllegalArgumentException mayOverlap) {
                // jccl refuses overlapping buffers before it sends anything, so retry with a copy of the input.
                // Checking for overlap beforehand would slow every call.
                call.copiesInput = true;
                call.afterwards = null;
                body.accept(call);
            }
            if (waits && call.afterwards != null) {
                call.afterwards.run();
            }
            return call;
        } catch (Fault
                | JcclException
                | IllegalArgumentException
                | IllegalStateException
                | ArithmeticException thrown) {
            throw handle(call.comm, thrown);
        }
    }

    /** A standard send. A message that jccl sends eagerly needs no {@link Translation}; any other takes the general path. */
    public final RequestBacking startSend(
            @Nullable CommBacking comm, Object buf, int count, @Nullable TypeBacking type, int dest, int tag) throws E {
        CommBacking own = usable(comm);
        try {
            int peer = own.destination(dest, tag);
            Span data = TypeBacking.spanOf(buf, count, type);
            if (Translation.bytesIn(data) <= Outbox.JCCL_EAGER_BYTES) {
                return new RequestBacking(own, own.communicator().async().send(data, peer, tag), false);
            }
        } catch (IllegalArgumentException mayOverlap) {
            // Nothing was sent. The general path tries again with a copy, and reports the error if that fails too.
        } catch (Fault | JcclException | IllegalStateException | ArithmeticException thrown) {
            throw handle(own, thrown);
        }
        return new RequestBacking(
                translate(own, false, call -> call.messages().send(buf, count, type, dest, tag, SendMode.STANDARD)));
    }

    /** A receive, which is always one jccl request. */
    public final RequestBacking startRecv(
            @Nullable CommBacking comm,
            @Nullable Object buf,
            int count,
            @Nullable TypeBacking type,
            int source,
            int tag)
            throws E {
        CommBacking own = usable(comm);
        try {
            int peer = own.source(source, tag);
            Communicator communicator = own.communicator();
            return new RequestBacking(
                    own, communicator.async().recv(TypeBacking.spanOf(buf, count, type), peer, tag), true);
        } catch (Fault
                | JcclException
                | IllegalArgumentException
                | IllegalStateException
                | ArithmeticException thrown) {
            throw handle(own, thrown);
        }
    }

    /** Waits for a request, and ends it. */
    public final void finish(RequestBacking request) throws E {
        check();
        try {
            request.finish();
        } catch (Fault | JcclException | IllegalStateException thrown) {
            throw handle(request.comm, thrown);
        }
    }

    /** Ends MPI, and throws any failure that had no call left to throw it. */
    public final void finishSession() throws E {
        check();
        get(Session.world(), _ -> {
            Session.finish();
            return true;
        });
        LateFailures.Kept kept = LateFailures.take();
        if (kept != null) {
            throw handle(kept.comm(), kept.failure());
        }
    }

    /** Ends the job if the communicator's handler says so, and otherwise returns the exception. */
    public final E handle(CommBacking comm, RuntimeException thrown) {
        if (thrown instanceof JcclException) {
            comm.hasReportedFailure = true;
        }
        return handle(comm.policy, thrown);
    }

    /** As {@link #handle}, for an error that has only a code and a message. */
    public final E raise(ErrorPolicy policy, int errorCode, String message, @Nullable Throwable cause) {
        E exception = exception(errorCode, message);
        exception.initCause(cause);
        if (policy != ErrorPolicy.RETURN) {
            for (long start = System.nanoTime();
                    cause instanceof AbortedException && System.nanoTime() - start < COURTESY_NANOS; ) {
                LockSupport.parkNanos(COURTESY_NANOS / 10);
            }
            StringWriter report = new StringWriter();
            exception.printStackTrace(new PrintWriter(report));
            System.err.print("jccl: rank " + Session.worldRank()
                    + " ends the job, as its error handler is not MPI.ERRORS_RETURN: " + report);
            Jccl.abort(errorCode);
        }
        return exception;
    }

    private E handle(ErrorPolicy policy, RuntimeException thrown) {
        ErrorClass errorClass = ErrorClass.of(thrown);
        return raise(
                policy,
                errorClass.code,
                "MPI_ERR_" + errorClass + ": " + inMpiTerms(thrown),
                thrown instanceof Fault ? thrown.getCause() : thrown);
    }

    /**
     * Rewords one of jccl's messages in MPI's terms. The program knows nothing of spans or {@code Blocks}, nor that V
     * collectives travel as bytes.
     */
    private static String inMpiTerms(RuntimeException thrown) {
        return String.valueOf(thrown.getMessage())
                .replaceAll(", or [^,;]*Span\\.as", "")
                .replaceAll("\\bspan", "buffer")
                .replace(
                        "closed while this operation was pending; await requests before close()",
                        "freed, or MPI finalized, while this call was pending; let every thread finish its calls first")
                .replaceAll("^(recv|data) names", "the receive buffer's datatype or displacements name")
                .replaceAll("(V\\(UINT8.* \\d+) elements", "$1 bytes")
                .replaceAll("\\b(send|recv)Blocks", "$1counts")
                .replaceAll("\\b" + Basic.OBJECT.map.type + "\\b", "OBJECT");
    }
}
