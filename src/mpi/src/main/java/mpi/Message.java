package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.api.MatchedMessage;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has claimed, and no other receive can take. */
public final class Message {
    private static final long NULL = 0;
    private static final long CLAIMED = 1;
    private static final long NO_PROC = 2;

    protected long handle;

    private @Nullable MatchedMessage claimed;

    /** A handle of its own, since the program may free the communicator before it receives. */
    private @Nullable Comm comm;

    /** The null message. */
    public Message() {}

    public boolean isNull() {
        return handle == NULL;
    }

    public boolean isNoProc() {
        return handle == NO_PROC;
    }

    public Status mProbe(int source, int tag, Comm on) throws MPIException {
        return Errors.get(
                on,
                state -> keep(
                        state,
                        Uninterrupted.get(() -> state.checkedSource(source, tag).matchProbe(source, tag))));
    }

    /** {@return the status, or null if no such message has come} */
    public @Nullable Status imProbe(int source, int tag, Comm on) throws MPIException {
        return Errors.get(
                        on,
                        state -> state.checkedSource(source, tag)
                                .tryMatchProbe(source, tag)
                                .map(message -> keep(state, message)))
                .orElse(null);
    }

    public Status mRecv(Object buf, int count, Datatype type) throws MPIException {
        MatchedMessage message = claimed();
        try {
            return done(requireNonNull(comm).received(call -> call.messages().recv(message, buf, count, type)));
        } catch (MPIException failure) {
            // A message that was too long has been consumed. After a bad argument it can still be received.
            throw failure.getCause() instanceof JcclException ? done(failure) : failure;
        }
    }

    public Request imRecv(Buffer buf, int count, Datatype type) throws MPIException {
        MatchedMessage message = claimed();
        return done(requireNonNull(comm).started(call -> call.messages().recv(message, buf, count, type)));
    }

    private Status keep(CommBacking state, MatchedMessage message) {
        state.retain();
        comm = new Comm(state.handle);
        claimed = message;
        handle = message.status().source() == MPI.PROC_NULL ? NO_PROC : CLAIMED;
        return new Status(message.status());
    }

    private MatchedMessage claimed() throws MPIException {
        return Errors.get(() -> Fault.present(claimed, MPI.ERR_REQUEST, "the message"));
    }

    private <T> T done(T result) throws MPIException {
        Errors.run(comm, CommBacking::release);
        handle = NULL;
        claimed = null;
        return result;
    }
}
