package mpi;

import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.MatchedMessage;
import io.jccl.api.Prepared;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import java.nio.Buffer;
import java.time.Duration;

/** Translates MPI's sends and receives into jccl's. */
record Messages(Translation call) {
    void send(Object buf, int count, Datatype type, int dest, int tag, SendMode mode) {
        call.comm.checkedDestination(dest, tag);
        Span data = call.input(buf, count, type, null);
        if (!Outbox.takes(data, dest, mode)) {
            call.track(call.operations().send(data, dest, tag, mode));
        } else if (!Outbox.send(call, data, dest, tag, mode)) {
            call.track(call.operations().send(data, dest, tag));
        }
        // Programs often never wait for a send. jccl would keep a long one and its buffer alive until it is awaited, so
        // a wait of no length marks it as awaited now.
        if (call.first != null
                && (Translation.bytesIn(data) > Outbox.JCCL_EAGER_BYTES || mode == SendMode.SYNCHRONOUS)) {
            call.first.await(Duration.ZERO);
        }
    }

    void recv(Object buf, int count, Datatype type, int source, int tag) {
        Communicator communicator = call.comm.checkedSource(source, tag);
        Span data = call.output(buf, count, type);
        call.status = Uninterrupted.get(() -> communicator.recv(data, source, tag));
    }

    void recv(MatchedMessage message, Object buf, int count, Datatype type) {
        call.receives = true;
        if (call.waits) {
            call.status = message.recv(call.output(buf, count, type));
        } else {
            call.track(message.recvAsync(call.output(buf, count, type)));
        }
    }

    void sendRecv(Span send, int dest, int sendTag, Span recv, int source, int recvTag) {
        call.comm.checkedDestination(dest, sendTag);
        Communicator communicator = call.comm.checkedSource(source, recvTag);
        if (!Outbox.takes(send, dest, SendMode.STANDARD)
                || !Outbox.send(call, send, dest, sendTag, SendMode.STANDARD)) {
            call.status = communicator.sendRecv(send, dest, sendTag, recv, source, recvTag);
            return;
        }
        try {
            call.status = Uninterrupted.get(() -> communicator.recv(recv, source, recvTag));
        } catch (IllegalArgumentException refused) {
            // An IllegalArgumentException would make the caller retry the whole call, and so send the message twice.
            throw new Fault(MPI.ERR_ARG, String.valueOf(refused.getMessage()));
        }
    }

    /** {@code iSend}. A message that jccl sends eagerly needs no {@link Translation}; any other takes the general path. */
    static Request startSend(Comm comm, Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        CommBacking state = Errors.stateOf(comm);
        try {
            Communicator communicator = state.checkedDestination(dest, tag);
            Span data = Datatype.spanOf(buf, count, type);
            if (Translation.bytesIn(data) <= Outbox.JCCL_EAGER_BYTES) {
                return new Request(state, communicator.async().send(data, dest, tag), false);
            }
        } catch (IllegalArgumentException mayOverlap) {
            // Nothing was sent. The general path tries again with a copy, and reports the error if that fails too.
        } catch (Fault | JcclException | IllegalStateException | ArithmeticException thrown) {
            throw Errors.handle(state, thrown);
        }
        return comm.started(call -> call.messages().send(buf, count, type, dest, tag, SendMode.STANDARD));
    }

    /** {@code iRecv}, which is always one jccl request. */
    static Request startRecv(Comm comm, Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        CommBacking state = Errors.stateOf(comm);
        try {
            Communicator communicator = state.checkedSource(source, tag);
            return new Request(state, communicator.async().recv(Datatype.spanOf(buf, count, type), source, tag), true);
        } catch (Fault
                | JcclException
                | IllegalArgumentException
                | IllegalStateException
                | ArithmeticException thrown) {
            throw Errors.handle(state, thrown);
        }
    }

    static Prequest prepareSend(
            CommBacking comm, Buffer buf, int count, Datatype type, int dest, int tag, SendMode mode) {
        Communicator communicator = comm.checkedDestination(dest, tag);
        Span data = Views.at(Datatype.usable(type).map, buf, 0, count);
        boolean copied = Outbox.takes(data, dest, mode);
        Prepared send = communicator.prepare().send(data, dest, tag, copied ? SendMode.STANDARD : mode);
        return new Prequest(comm, call -> {
            if (!copied || !Outbox.send(call, data, dest, tag, mode)) {
                call.track(send.start());
            }
        });
    }

    static Prequest prepareRecv(CommBacking comm, Buffer buf, int count, Datatype type, int source, int tag) {
        Prepared receive = comm.checkedSource(source, tag)
                .prepare()
                .recv(Views.at(Datatype.usable(type).map, buf, 0, count), source, tag);
        return new Prequest(comm, call -> {
            call.receives = true;
            call.track(receive.start());
        });
    }
}
