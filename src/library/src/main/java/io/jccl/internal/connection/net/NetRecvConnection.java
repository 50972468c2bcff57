package io.jccl.internal.connection.net;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.memory.Staging;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** Receives what a {@link NetSendConnection} sends. */
public final class NetRecvConnection extends RecvConnection {
    /**
     * A second receive is posted only after this many packets. A little-used connection is not worth its buffer, or
     * cancelling it.
     */
    private static final int PACKETS_BEFORE_POSTING_AHEAD = 8;

    private static final int MAX_POSTED = 4;
    private static final LongBuffer NO_PACKET = LongBuffer.allocate(0);

    private final Route route;
    private final boolean mayPostAhead;
    private final PayloadReceiver payload;

    /**
     * The posted receives in order, and then the spare ones. Index 0 is the packet that is being read, or the next to
     * arrive.
     */
    private final @Nullable StagedTransfer[] packets = new StagedTransfer[MAX_POSTED];

    private int posted;
    private long packetsReceived;
    private LongBuffer words = NO_PACKET;
    private long packetAddress;
    private int nextWord;
    private int endWord;

    /**
     * The state of the current long message: its length, whether it is a bare payload, and whether it awaits {@link
     * Piece#CONFIRMED}.
     */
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
            pieceAddress = packetAddress + (long) (nextWord + 1) * Long.BYTES;
            if (Piece.kind(piece) == Piece.COPIED) {
                pieceBytes = Piece.bytes(piece);
                return true;
            }
            nextWord += 1 + Route.wordsFor(Piece.bytes(piece));
            unconfirmed = Piece.kind(piece) == Piece.ZERO_COPY;
            if (Piece.kind(piece) != Piece.CONFIRMED) {
                bare = true;
                payload.start(bytes, directAddress, pieceAddress, Piece.bytes(piece));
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
        // Receives are cancelled newest first,
        // so that a packet cannot match a later receive after an earlier one is gone.
        for (int i = MAX_POSTED - 1; i >= 0; i--) {
            StagedTransfer packet = packets[i];
            if (packet != null) {
                packet.close();
            }
        }
        return payload.close();
    }

    // Further receives are posted here, before the first is tested, because the rank would otherwise just be waiting.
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

    /**
     * How many receives to keep posted. If bare payloads use the packets' tag, a receive is posted only for a packet
     * that is certain to come first, or it could match a payload.
     */
    private int packetsToPost() {
        int usual = mayPostAhead && packetsReceived >= PACKETS_BEFORE_POSTING_AHEAD ? 2 : 1;
        return pieceOffset == 0
                ? usual
                : Math.clamp(Math.ceilDiv(messageBytes - pieceOffset, inlineBytes), usual, MAX_POSTED);
    }

    /**
     * Moves the packet that has been read behind the posted ones. Only two keep their staging, so an idle connection
     * holds little.
     */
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
