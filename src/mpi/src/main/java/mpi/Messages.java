package mpi;

import io.jccl.api.Communicator;
import io.jccl.api.MatchedMessage;
import io.jccl.api.Prepared;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import java.nio.Buffer;
import java.time.Duration;

/** Sends and receives, as jccl's. */
record Messages(Call call) {
    void send(Object buf, int count, Datatype type, int dest, int tag, SendMode mode) {
        call.comm.checkedDestination(dest, tag);
        Span data = call.input(buf, count, type, null);
        if (!Outbox.takes(data, dest, mode)) {
            call.track(call.operations().send(data, dest, tag, mode));
        } else if (!Outbox.send(call, data, dest, tag, mode)) {
            call.track(call.operations().send(data, dest, tag));
        }
        // Programs drop the requests of sends. jccl keeps a long one, with its buffer, until it has been awaited.
        if (!call.requests.isEmpty()
                && (Call.bytesIn(data) > Outbox.JCCL_EAGER_BYTES || mode == SendMode.SYNCHRONOUS)) {
            call.requests.getFirst().await(Duration.ZERO);
        }
    }

    void recv(Object buf, int count, Datatype type, int source, int tag) {
        Communicator communicator = call.comm.checkedSource(source, tag);
        call.receives = true;
        if (call.waits) {
            call.status = communicator.recv(call.output(buf, count, type), source, tag);
        } else {
            call.track(communicator.async().recv(call.output(buf, count, type), source, tag));
        }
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
            call.status = communicator.recv(recv, source, recvTag);
        } catch (IllegalArgumentException refused) {
            // A second try would send the message again.
            throw new Fault(MPI.ERR_ARG, String.valueOf(refused.getMessage()));
        }
    }

    static Prequest prepareSend(
            CommState comm, Buffer buf, int count, Datatype type, int dest, int tag, SendMode mode) {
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

    static Prequest prepareRecv(CommState comm, Buffer buf, int count, Datatype type, int source, int tag) {
        Prepared receive = comm.checkedSource(source, tag)
                .prepare()
                .recv(Views.at(Datatype.usable(type).map, buf, 0, count), source, tag);
        return new Prequest(comm, call -> {
            call.receives = true;
            call.track(receive.start());
        });
    }
}
