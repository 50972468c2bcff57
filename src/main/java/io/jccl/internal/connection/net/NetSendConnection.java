package io.jccl.internal.connection.net;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.memory.Region;
import io.jccl.internal.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Sends over a transport. A header goes in an envelope, with the payload if that is short. Any other payload goes
 * bare, straight from the user's memory where that has an address.
 */
public final class NetSendConnection implements SendConnection {
    /** A sender that never has to wait would otherwise fill a slower receiver's memory. */
    private static final int ENVELOPES_BETWEEN_WAITS = 256;

    private static final int MAX_FRAGMENTED_BYTES = 8 << 10;

    private final StagedTransfer envelope;
    private final StagedTransfer bare;
    private final int inlineBytes;
    private final boolean paced;
    private int envelopesSent;
    private boolean started;

    public NetSendConnection(Transport transport, int peer, int tag, int inlineBytes, boolean paced) {
        this.envelope = StagedTransfer.sender(transport, peer, tag);
        this.bare = StagedTransfer.sender(transport, peer, tag);
        this.inlineBytes = inlineBytes;
        this.paced = paced;
    }

    @Override
    public Progress send(
            @Nullable Header header, Region source, long offsetBytes, int bytes, ProtocolThresholds thresholds) {
        Progress progress = Progress.IDLE;
        if (!started) {
            start(header, source, offsetBytes, bytes);
            started = true;
            progress = Progress.MOVED;
        }
        if (!envelope.isFinished() || !bare.isFinished()) {
            return progress;
        }
        bare.unstage();
        started = false;
        return Progress.DONE;
    }

    @Override
    public boolean close() {
        envelope.close();
        return bare.close();
    }

    /** Within a host, a few messages that need no handshake are quicker than one that does. */
    static int fragmentBytes(int bytes, int inlineBytes) {
        return bytes <= MAX_FRAGMENTED_BYTES ? inlineBytes : bytes;
    }

    // A copy may find the arena closed, so all copying comes before anything is sent.
    private void start(@Nullable Header header, Region source, long offsetBytes, int bytes) {
        boolean inline = header != null && bytes <= inlineBytes;
        long payload = inline ? 0 : reach(source, offsetBytes, bytes);
        if (header != null) {
            int inlined = inline ? bytes : 0;
            long slot = envelope.stage(Header.BYTES + inlined);
            header.writeTo(slot);
            source.copyTo(offsetBytes, slot + Header.BYTES, inlined);
            envelope.start(slot, Header.BYTES + inlined, paced && ++envelopesSent % ENVELOPES_BETWEEN_WAITS == 0);
        }
        if (!inline) {
            bare.startFragments(payload, bytes, fragmentBytes(bytes, inlineBytes));
        }
    }

    private long reach(Region source, long offsetBytes, int bytes) {
        if (source.isAddressable()) {
            return source.address(offsetBytes);
        }
        long copy = bare.stage(bytes);
        source.copyTo(offsetBytes, copy, bytes);
        return copy;
    }
}
