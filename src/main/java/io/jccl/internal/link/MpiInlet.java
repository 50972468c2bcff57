package io.jccl.internal.link;

import io.jccl.internal.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Receives what an {@link MpiOutlet} sends, each message as one piece. Envelopes go into a slot of the greatest size,
 * and bare payloads are asked for only once their length is known, so no receive is ever too short.
 */
final class MpiInlet extends Inlet {
    private final Posted envelope;
    private final Posted bare;
    private final int inlineBytes;
    private final Header header = new Header();
    private long slot;
    private boolean listening;
    private boolean hasHeader;
    private boolean bareStarted;

    MpiInlet(Transport transport, int peerOrAny, int tag, int inlineBytes) {
        this.envelope = Posted.receiver(transport, peerOrAny, tag);
        this.bare = Posted.receiver(transport, peerOrAny, tag);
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
            bare.startTrain(pieceAddress, bytes, MpiOutlet.carBytes(bytes, inlineBytes));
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
