package io.jccl.internal.message;

import io.jccl.internal.link.Header;
import io.jccl.internal.link.Inlet;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.proxy.Chain;
import io.jccl.internal.proxy.Failure;

/** The payloads accepted from one peer, which come in the order of the acceptances. */
final class Incoming {
    final Chain<Message> receives = new Chain<>();

    private final Inlet inlet;

    Incoming(Inlet inlet) {
        this.inlet = inlet;
    }

    boolean progress() {
        Receive receive = (Receive) receives.first();
        Header header = receive != null && receive.guarded ? inlet.header() : null;
        if (receive == null || (receive.guarded && header == null)) {
            return false;
        }
        boolean vanished = header != null && header.count() == Outgoing.VANISHED;
        long at = receive.streamedBytes;
        int bytes = vanished ? 0 : (int) Math.min(Outgoing.CHUNK_BYTES, receive.bytes - at);
        long direct = receive.region.isAddressable() ? receive.region.address(at) : Inlet.NOWHERE;
        if (!inlet.poll(bytes, direct)) {
            return false;
        }
        if (inlet.pieceAddress() != direct) {
            receive.store(Region.ADDRESSES, inlet.pieceAddress(), at + inlet.pieceOffset(), inlet.pieceBytes());
        }
        if (inlet.release()) {
            receive.streamedBytes += bytes;
            if (vanished || receive.streamedBytes == receive.bytes) {
                receives.remove(receive);
                receive.finish(
                        vanished
                                ? Failure.of(
                                        receive + " failed: the sender closed the message's arena before it was sent")
                                : receive.outcome);
            }
        }
        return true;
    }

    void close(Failure failure) {
        Message current = receives.first();
        if (inlet.close() && current != null) {
            Staging.keepForever(current);
            current.finish(failure.withBufferInUse());
        }
        receives.drain(receive -> receive.finish(failure));
    }
}
