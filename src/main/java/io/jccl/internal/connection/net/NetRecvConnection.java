package io.jccl.internal.connection.net;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Receives what an {@link NetSendConnection} sends, each message as one piece. Envelopes go into a slot of the greatest size,
 * and bare payloads are asked for only once their length is known, so no receive is ever too short.
 */
public final class NetRecvConnection extends RecvConnection {
    private final StagedTransfer envelope;
    private final StagedTransfer bare;
    private final int inlineBytes;
    private final Header header = new Header();
    private long slot;
    private boolean listening;
    private boolean hasHeader;
    private boolean bareStarted;

    public NetRecvConnection(Transport transport, int peerOrAny, int tag, int inlineBytes) {
        this.envelope = StagedTransfer.receiver(transport, peerOrAny, tag);
        this.bare = StagedTransfer.receiver(transport, peerOrAny, tag);
        this.inlineBytes = inlineBytes;
    }

    @Override
    public @Nullable Header header() {
        if (!hasHeader) {
            if (!listening) {
                slot = envelope.stage(Header.BYTES + inlineBytes);
                envelope.start(slot, Header.BYTES + inlineBytes, false);
                listening = true;
            }
            if (!envelope.isFinished()) {
                return null;
            }
            listening = false;
            hasHeader = true;
            header.readFrom(slot);
        }
        return header;
    }

    @Override
    public boolean poll(int bytes, long directAddress) {
        pieceBytes = bytes;
        if (hasHeader && bytes <= inlineBytes) {
            pieceAddress = slot + Header.BYTES;
            return true;
        }
        if (!bareStarted) {
            pieceAddress = directAddress == NOWHERE ? bare.stage(bytes) : directAddress;
            bare.startFragments(pieceAddress, bytes, NetSendConnection.fragmentBytes(bytes, inlineBytes));
            bareStarted = true;
        }
        return bare.isFinished();
    }

    @Override
    public boolean release() {
        if (bareStarted) {
            bare.unstage();
            bareStarted = false;
        }
        hasHeader = false;
        return true;
    }

    @Override
    public boolean close() {
        envelope.close();
        return bare.close();
    }
}
