package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.api.MatchedMessage;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Messages;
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
        return Errors.get(on, own -> keep(own, Messages.matchProbe(own, source, tag)));
    }

    /** {@return the status, or null if no such message has come} */
    public @Nullable Status imProbe(int source, int tag, Comm on) throws MPIException {
        return Errors.<@Nullable Status>get(on, own -> {
            MatchedMessage message = Messages.tryMatchProbe(own, source, tag);
            return message == null ? null : keep(own, message);
        });
    }

    public Status mRecv(Object buf, int count, Datatype type) throws MPIException {
        MatchedMessage message = claimed();
        try {
            return done(requireNonNull(comm)
                    .received(call -> call.messages().recv(message, buf, count, Datatype.backing(type))));
        } catch (MPIException failure) {
            // A message that was too long has been consumed. After a bad argument it can still be received.
            throw failure.getCause() instanceof JcclException ? done(failure) : failure;
        }
    }

    public Request imRecv(Buffer buf, int count, Datatype type) throws MPIException {
        MatchedMessage message = claimed();
        return done(requireNonNull(comm)
                .started(call -> call.messages().recv(message, buf, count, Datatype.backing(type))));
    }

    private Status keep(CommBacking own, MatchedMessage message) {
        own.retain();
        comm = new Comm(own.handle);
        claimed = message;
        handle = message.status().source() == MPI.PROC_NULL ? NO_PROC : CLAIMED;
        return new Status(own.statusOf(message.status()));
    }

    private MatchedMessage claimed() throws MPIException {
        return Errors.get(() -> Fault.present(claimed, ErrorClass.REQUEST, "the message"));
    }

    private <T> T done(T result) throws MPIException {
        Errors.run(comm, CommBacking::release);
        handle = NULL;
        claimed = null;
        return result;
    }
}
