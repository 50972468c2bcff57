package io.jccl.mpicore;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.MatchedMessage;
import io.jccl.api.Prepared;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.Status;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Translates MPI's sends, receives and probes into jccl's. */
public record Messages(Translation call) {
    public void send(@Nullable Object buf, int count, @Nullable TypeBacking type, int dest, int tag, SendMode mode) {
        int peer = call.comm.destination(dest, tag);
        Span data = TypeBacking.spanOf(buf, count, type);
        if (!Outbox.takes(data, peer, mode)) {
            call.track(call.operations().send(call.apart(data, buf, null), peer, tag, mode));
        } else if (!Outbox.send(call, data, peer, tag, mode)) {
            call.track(call.operations().send(call.apart(data, buf, null), peer, tag));
        }
        // Programs often never wait for a send. jccl would keep a long one and its buffer alive until it is awaited, so
        // a wait of no length marks it as awaited now.
        if (call.first != null
                && (Translation.bytesIn(data) > Outbox.JCCL_EAGER_BYTES || mode == SendMode.SYNCHRONOUS)) {
            call.first.await(Duration.ZERO);
        }
    }

    /** If the call does not wait, the buffer is left alone until its request is finished. */
    public void recv(@Nullable Object buf, int count, @Nullable TypeBacking type, int source, int tag) {
        int peer = call.comm.source(source, tag);
        Span data = call.output(buf, count, type);
        Communicator communicator = call.comm.communicator();
        if (call.waits) {
            call.status = call.comm.statusOf(Uninterrupted.get(() -> communicator.recv(data, peer, tag)));
            return;
        }
        Span aside = Translation.scratchLike(data);
        Request receive = communicator.async().recv(aside, peer, tag);
        call.receives = true;
        call.track(receive);
        call.afterwards(() -> {
            long bytes = receive.status().byteSize();
            aside.as(DataType.UINT8)
                    .slice(0, bytes)
                    .copyTo(data.as(DataType.UINT8).slice(0, bytes));
        });
    }

    public void recv(MatchedMessage message, @Nullable Object buf, int count, @Nullable TypeBacking type) {
        call.receives = true;
        if (call.waits) {
            call.status = call.comm.statusOf(message.recv(call.output(buf, count, type)));
        } else {
            call.track(message.recvAsync(call.output(buf, count, type)));
        }
    }

    public void sendRecv(Span send, int dest, int sendTag, Span recv, int source, int recvTag) {
        int to = call.comm.destination(dest, sendTag);
        int from = call.comm.source(source, recvTag);
        Communicator communicator = call.comm.communicator();
        if (!Outbox.takes(send, to, SendMode.STANDARD) || !Outbox.send(call, send, to, sendTag, SendMode.STANDARD)) {
            call.status = call.comm.statusOf(communicator.sendRecv(send, to, sendTag, recv, from, recvTag));
            return;
        }
        try {
            call.status = call.comm.statusOf(Uninterrupted.get(() -> communicator.recv(recv, from, recvTag)));
        } catch (IllegalArgumentException refused) {
            // An IllegalArgumentException would make the caller retry the whole call, and so send the message twice.
            throw new Fault(ErrorClass.ARG, String.valueOf(refused.getMessage()));
        }
    }

    public static Status probe(CommBacking comm, int source, int tag) {
        int peer = comm.source(source, tag);
        return comm.statusOf(Uninterrupted.get(() -> comm.communicator().probe(peer, tag)));
    }

    public static @Nullable Status tryProbe(CommBacking comm, int source, int tag) {
        return comm.communicator()
                .tryProbe(comm.source(source, tag), tag)
                .map(comm::statusOf)
                .orElse(null);
    }

    /** The number of basic elements in the message that a probe has just found; 0 if another thread has taken it. */
    public static long elementsIn(CommBacking comm, Status found) {
        return found.byteSize() == 0
                ? 0
                : comm.communicator()
                        .tryProbeType(comm.source(found.source(), found.tag()), found.tag())
                        .map(type -> found.byteSize()
                                / (type == Basic.OBJECT.map.type ? Basic.OBJECT.map.bytes : type.byteSize()))
                        .orElse(0L);
    }

    public static MatchedMessage matchProbe(CommBacking comm, int source, int tag) {
        int peer = comm.source(source, tag);
        return Uninterrupted.get(() -> comm.communicator().matchProbe(peer, tag));
    }

    public static @Nullable MatchedMessage tryMatchProbe(CommBacking comm, int source, int tag) {
        return comm.communicator().tryMatchProbe(comm.source(source, tag), tag).orElse(null);
    }

    /** Returns what starts the persistent send, each time in a new call. */
    public static Consumer<Translation> prepareSend(
            CommBacking comm,
            @Nullable Object buf,
            int count,
            @Nullable TypeBacking type,
            int dest,
            int tag,
            SendMode mode) {
        int peer = comm.destination(dest, tag);
        Span data = TypeBacking.usable(type).at(buf, 0, count);
        boolean copied = Outbox.takes(data, peer, mode);
        Prepared send = comm.communicator().prepare().send(data, peer, tag, copied ? SendMode.STANDARD : mode);
        return call -> {
            if (!copied || !Outbox.send(call, data, peer, tag, mode)) {
                call.track(send.start());
            }
        };
    }

    public static Consumer<Translation> prepareRecv(
            CommBacking comm, @Nullable Object buf, int count, @Nullable TypeBacking type, int source, int tag) {
        int peer = comm.source(source, tag);
        Prepared receive =
                comm.communicator().prepare().recv(TypeBacking.usable(type).at(buf, 0, count), peer, tag);
        return call -> {
            call.receives = true;
            call.track(receive.start());
        };
    }
}
