package io.jccl.internal.connection.net;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.memory.Staging;
import java.nio.LongBuffer;

/** Receives what a {@link NetSendConnection} sends, each message as one piece. */
public final class NetRecvConnection extends RecvConnection {
    /** A connection that is hardly used is not worth a second buffer, nor a receive that must be cancelled. */
    private static final int PACKETS_BEFORE_POSTING_AHEAD = 8;

    private static final LongBuffer NO_PACKET = LongBuffer.allocate(0);

    private final int maxPacketBytes;
    private final boolean mayPostAhead;
    private final PayloadReceiver payload;

    private StagedTransfer current;
    private StagedTransfer ahead;
    private long packetsReceived;
    private LongBuffer words = NO_PACKET;
    private long packetAddress;
    private int nextWord;
    private int endWord;

    public NetRecvConnection(Route route) {
        super(route.inlineBytes());
        this.maxPacketBytes = route.maxPacketBytes();
        this.mayPostAhead = route.packetTag() != route.payloadTag();
        this.payload = new PayloadReceiver(route);
        this.current = StagedTransfer.receiver(route.transport(), route.peerOrAny(), route.packetTag());
        this.ahead = StagedTransfer.receiver(route.transport(), route.peerOrAny(), route.packetTag());
    }

    @Override
    public boolean hasHeader() {
        return nextWord != endWord || takePacket();
    }

    @Override
    public boolean isHeader(Header expected) {
        return expected.isAt(words, nextWord);
    }

    @Override
    public Header readHeader(Header into) {
        return into.readFrom(words, nextWord);
    }

    @Override
    public long inlineAddress() {
        return packetAddress + (long) (nextWord + Header.WORDS) * Long.BYTES;
    }

    @Override
    public long inlineWord() {
        return words.get(nextWord + Header.WORDS);
    }

    @Override
    public void releaseInline(int bytes) {
        nextWord += Header.WORDS + Route.wordsFor(bytes);
    }

    @Override
    public void dropHeader() {
        releaseInline(0);
    }

    @Override
    public boolean poll(int bytes, long directAddress) {
        boolean ready = payload.poll(bytes, directAddress);
        pieceAddress = payload.address();
        pieceBytes = bytes;
        return ready;
    }

    @Override
    public boolean arePiecesUnguarded() {
        return true;
    }

    @Override
    public boolean release() {
        payload.release();
        return true;
    }

    @Override
    public boolean close() {
        ahead.close();
        current.close();
        return payload.close();
    }

    // The receive for the packet after this one is posted while this one is on its way, when there is time to spare.
    @OutOfLine
    private boolean takePacket() {
        if (!current.isActive()) {
            if (ahead.isActive()) {
                StagedTransfer read = current;
                current = ahead;
                ahead = read;
            } else {
                post(current);
            }
            if (mayPostAhead && packetsReceived >= PACKETS_BEFORE_POSTING_AHEAD) {
                post(ahead);
            }
        }
        if (!current.isFinished()) {
            return false;
        }
        Staging block = current.stage(0, 0);
        packetsReceived++;
        words = block.words();
        packetAddress = block.address();
        nextWord = Route.FIRST_MESSAGE_WORD;
        endWord = (int) words.get(0);
        return true;
    }

    private void post(StagedTransfer receive) {
        receive.start(receive.stage(maxPacketBytes), maxPacketBytes, false);
    }
}
