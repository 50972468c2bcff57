package io.jccl.internal.p2p;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.operation.Failure;

/** The payloads accepted from one peer, which come in the order of the acceptances. */
final class RendezvousReceiver {
    final IntrusiveList<Message> receives = new IntrusiveList<>();

    private final RecvConnection recvConnection;

    RendezvousReceiver(RecvConnection recvConnection) {
        this.recvConnection = recvConnection;
    }

    boolean progress() {
        Receive receive = (Receive) receives.first();
        Header header = receive != null && receive.guarded ? recvConnection.header() : null;
        if (receive == null || (receive.guarded && header == null)) {
            return false;
        }
        boolean vanished = header != null && header.count() == RendezvousSender.VANISHED;
        long at = receive.streamedBytes;
        int bytes = vanished ? 0 : (int) Math.min(RendezvousSender.CHUNK_BYTES, receive.bytes - at);
        long direct = receive.region.isAddressable() ? receive.region.address(at) : RecvConnection.NOWHERE;
        if (!recvConnection.poll(bytes, direct)) {
            return false;
        }
        if (recvConnection.pieceAddress() != direct) {
            receive.store(
                    Region.ADDRESSES,
                    recvConnection.pieceAddress(),
                    at + recvConnection.pieceOffset(),
                    recvConnection.pieceBytes());
        }
        if (recvConnection.release()) {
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
        if (recvConnection.close() && current != null) {
            Staging.keepForever(current);
            current.finish(failure.withBufferInUse());
        }
        receives.drain(receive -> receive.finish(failure));
    }
}
