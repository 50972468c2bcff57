package io.jccl.internal.p2p;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.operation.Failure;

/** A rank's messages to itself. A short one is copied. A long one waits, and its receive reads it where it lies. */
final class Loopback {
    final IntrusiveList<Message> waiting = new IntrusiveList<>();

    /** Makes {@code message} stand for the send. */
    UnexpectedMessage send(Send send, UnexpectedMessage message) {
        message.describe(
                send.isEager() ? Envelope.EAGER : Envelope.READY_TO_SEND,
                send.peer,
                send.tag,
                send.type,
                send.bytes,
                0);
        message.codec = send.label.codec();
        if (send.isEager()) {
            message.keepPayload(send.region, 0);
            send.end(null);
        } else {
            message.ownSend = send;
            waiting.add(send);
        }
        return message;
    }

    /** Ends a send that waited, and the receive that has matched it. */
    void deliver(Send send, Receive receive) {
        receive.store(send.region, 0, 0, send.bytes);
        waiting.remove(send);
        send.end(send.isMemoryAlive() ? null : receive.outcome);
        receive.finish(receive.outcome);
    }

    void close(Failure failure) {
        Message.endAll(waiting, failure);
    }
}
