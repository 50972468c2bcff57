package mpi;

import io.jccl.api.Communicator;
import io.jccl.api.MatchedMessage;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import java.nio.Buffer;

/** Sends and receives, as jccl's. */
record Messages(Call call) {
    void send(Object buf, int count, Datatype type, int dest, int tag, SendMode mode) {
        call.comm.checkedDestination(dest, tag);
        call.track(call.operations().send(call.input(buf, count, type, null), dest, tag, mode));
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
        call.status = call.comm.checkedSource(source, recvTag).sendRecv(send, dest, sendTag, recv, source, recvTag);
    }

    static Prequest prepareSend(
            CommState comm, Buffer buf, int count, Datatype type, int dest, int tag, SendMode mode) {
        return new Prequest(
                comm,
                comm.checkedDestination(dest, tag)
                        .prepare()
                        .send(Views.at(Datatype.usable(type).map, buf, 0, count), dest, tag, mode),
                false);
    }

    static Prequest prepareRecv(CommState comm, Buffer buf, int count, Datatype type, int source, int tag) {
        return new Prequest(
                comm,
                comm.checkedSource(source, tag)
                        .prepare()
                        .recv(Views.at(Datatype.usable(type).map, buf, 0, count), source, tag),
                true);
    }
}
