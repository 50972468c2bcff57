package io.jccl.internal.connection.net;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.memory.Staging;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** Receives what a {@link NetSendConnection} sends. */
public final class NetRecvConnection extends RecvConnection {
    /** A connection that is hardly used is not worth a second buffer, nor a receive that must be cancelled. */
    private static final int PACKETS_BEFORE_POSTING_AHEAD = 8;

    private static final int MAX_POSTED = 4;
    private static final LongBuffer NO_PACKET = LongBuffer.allocate(0);

    private final Route route;
    private final boolean mayPostAhead;
    private final PayloadReceiver payload;

    /** The posted receives come first, in order. The packet that is being read counts as the first of them. */
    private final @Nullable StagedTransfer[] packets = new StagedTransfer[MAX_POSTED];

    private int posted;
    private long packetsReceived;
    private LongBuffer words = NO_PACKET;
    private long packetAddress;
    private int nextWord;
    private int endWord;

    /** Of the long message under way: its length, whether it is a bare payload, and whether that has yet to be confirmed. */
    private int messageBytes;

    private boolean bare;
    private boolean unconfirmed;

    public NetRecvConnection(Route route) {
        super(route.inlineBytes());
        this.route = route;
        this.mayPostAhead = route.packetTag() != route.payloadTag();
        this.payload = new PayloadReceiver(route);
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
        messageBytes = bytes;
        while (unconfirmed || !bare) {
            if (!hasHeader()) {
                return false;
            }
            long piece = words.get(nextWord);
            if (Piece.kind(piece) == Piece.COPIED) {
                pieceAddress = packetAddress + (long) (nextWord + 1) * Long.BYTES;
                pieceBytes = Piece.bytes(piece);
                return true;
            }
            nextWord++;
            unconfirmed = Piece.kind(piece) == Piece.ZERO_COPY;
            if (Piece.kind(piece) != Piece.CONFIRMED) {
                bare = true;
                payload.poll(bytes, directAddress);
            }
        }
        pieceAddress = payload.address();
        pieceBytes = bytes;
        return payload.poll(bytes, NOWHERE);
    }

    @Override
    public boolean release() {
        if (bare) {
            payload.release();
        } else {
            nextWord += 1 + Route.wordsFor(pieceBytes);
        }
        pieceOffset += pieceBytes;
        if (pieceOffset < messageBytes) {
            return false;
        }
        pieceOffset = 0;
        bare = false;
        return true;
    }

    @Override
    public boolean close() {
        // The last to be posted goes first, so that no packet is matched out of turn.
        for (int i = MAX_POSTED - 1; i >= 0; i--) {
            StagedTransfer packet = packets[i];
            if (packet != null) {
                packet.close();
            }
        }
        return payload.close();
    }

    // Receives are posted while the first is on its way, when there is time to spare.
    @OutOfLine
    private boolean takePacket() {
        if (endWord != 0) {
            recycleFirst();
        }
        for (int wanted = packetsToPost(); posted < wanted; posted++) {
            StagedTransfer packet = packets[posted];
            if (packet == null) {
                packet = route.receiver(route.packetTag());
                packets[posted] = packet;
            }
            packet.start(packet.stage(route.maxPacketBytes()), route.maxPacketBytes(), false);
        }
        StagedTransfer first = requireNonNull(packets[0]);
        if (!first.isFinished()) {
            return false;
        }
        Staging block = first.stage(0, 0);
        packetsReceived++;
        words = block.words();
        packetAddress = block.address();
        nextWord = Route.FIRST_MESSAGE_WORD;
        endWord = (int) words.get(0);
        return true;
    }

    /** Where bare payloads share the tag, a receive is posted only for a packet that is sure to come before the next of them. */
    private int packetsToPost() {
        int usual = mayPostAhead && packetsReceived >= PACKETS_BEFORE_POSTING_AHEAD ? 2 : 1;
        return pieceOffset == 0
                ? usual
                : Math.clamp(Math.ceilDiv(messageBytes - pieceOffset, inlineBytes), usual, MAX_POSTED);
    }

    /** Puts the packet that has been read behind those that are posted. Only two keep their staging. */
    private void recycleFirst() {
        StagedTransfer read = requireNonNull(packets[0]);
        posted--;
        for (int i = 0; i < posted; i++) {
            packets[i] = packets[i + 1];
        }
        packets[posted] = read;
        if (posted >= 2) {
            read.unstage();
        }
        nextWord = 0;
        endWord = 0;
    }
}
