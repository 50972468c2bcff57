package io.jccl.internal.connection.net;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import org.jspecify.annotations.Nullable;

/** Sends over a transport. Headers and short payloads share packets, and a long message goes in {@link Piece}s. */
public final class NetSendConnection extends SendConnection {
    /**
     * After this many bytes a packet is sent synchronously. A sender that never waited would fill a slower receiver's
     * memory.
     */
    private static final int BYTES_BETWEEN_WAITS = 2 << 20;

    /** About the memory that MPI uses for an unexpected message, however short. */
    private static final int MIN_PACKET_COST_BYTES = 8 << 10;

    /** Longer packets give their staging back once they have left, so that an idle connection holds little. */
    private static final int KEPT_PACKET_BYTES = 8 << 10;

    private final Route route;
    private final int batchWords;
    private final boolean paced;
    private final PayloadSender payload;

    /** A ring of packets. It restarts at index 0 whenever it is empty, so light traffic reuses one packet. */
    private final @Nullable StagedTransfer[] packets;

    /** The sequence number of each packet's first message. */
    private final long[] firstSequences;

    /** The packets from {@code oldest} up to, but not including, {@code filling} are in flight. */
    private int oldest;

    private int filling;
    private int filledWords = Route.FIRST_MESSAGE_WORD;
    private int bytesSinceWait;

    /**
     * The state of the current long message: how much has been copied into packets, or whether its bare payload has
     * been started.
     */
    private int copiedBytes;

    private boolean bareStarted;

    public NetSendConnection(Route route, boolean paced) {
        super(route.inlineBytes());
        this.route = route;
        this.batchWords = route.batchWords();
        this.paced = paced;
        this.payload = new PayloadSender(route);
        this.packets = new StagedTransfer[route.packetsInFlight()];
        this.firstSequences = new long[packets.length];
    }

    @Override
    public boolean sendInline(long sequence, Header header, Region source, long offsetBytes, int bytes) {
        if (!makeRoom(Header.WORDS + Route.wordsFor(bytes))) {
            return false;
        }
        int payloadWord = filledWords + Header.WORDS;
        Staging block = stage(payloadWord + Route.wordsFor(bytes));
        header.writeTo(block.words(), filledWords);
        // The copy throws if the source's arena is closed.
        // The packet's length grows only afterwards, so it stays valid.
        if (bytes == Long.BYTES) {
            block.words().put(payloadWord, source.getWord(offsetBytes));
        } else if (bytes > 0) {
            source.copyTo(offsetBytes, block.address() + (long) payloadWord * Long.BYTES, bytes);
        }
        fillTo(payloadWord + Route.wordsFor(bytes), sequence);
        return true;
    }

    @Override
    public Progress send(
            long sequence,
            @Nullable Header header,
            Region source,
            long offsetBytes,
            int bytes,
            ProtocolThresholds thresholds) {
        if (!route.copies(bytes, thresholds.unitBytes())) {
            return sendBare(sequence, header, source, offsetBytes, bytes);
        }
        Progress progress = Progress.IDLE;
        while (copiedBytes < bytes) {
            int piece = thresholds.pieceBytes(bytes - copiedBytes, inlineBytes);
            if (!put(
                    sequence,
                    copiedBytes == 0 ? header : null,
                    Piece.word(Piece.COPIED, piece),
                    source,
                    offsetBytes + copiedBytes,
                    piece)) {
                return progress;
            }
            copiedBytes += piece;
            progress = Progress.MOVED;
        }
        copiedBytes = 0;
        return Progress.DONE;
    }

    @Override
    public void flush() {
        if (filledWords > Route.FIRST_MESSAGE_WORD) {
            StagedTransfer packet = packet(filling);
            Staging block = packet.stage(0, 0);
            int bytes = filledWords * Long.BYTES;
            block.words().put(0, filledWords);
            bytesSinceWait += paced ? Math.max(bytes, MIN_PACKET_COST_BYTES) : 0;
            boolean waits = bytesSinceWait >= BYTES_BETWEEN_WAITS;
            packet.start(block.address(), bytes, waits);
            bytesSinceWait = waits ? 0 : bytesSinceWait;
            filling++;
            filledWords = Route.FIRST_MESSAGE_WORD;
        }
    }

    @Override
    public long oldestUnsent() {
        for (; oldest != filling && packet(oldest).isFinished(); oldest++) {
            packet(oldest).unstageIfOver(KEPT_PACKET_BYTES);
        }
        if (oldest == filling && filledWords == Route.FIRST_MESSAGE_WORD) {
            oldest = 0;
            filling = 0;
            oldestHeld = ALL_SENT;
        } else {
            oldestHeld = firstSequences[oldest & (packets.length - 1)];
        }
        return oldestHeld;
    }

    @Override
    public boolean close() {
        for (StagedTransfer packet : packets) {
            if (packet != null) {
                packet.close();
            }
        }
        oldest = filling;
        filledWords = Route.FIRST_MESSAGE_WORD;
        oldestHeld = ALL_SENT;
        return payload.close();
    }

    private Progress sendBare(long sequence, @Nullable Header header, Region source, long offsetBytes, int bytes) {
        boolean zeroCopy = isUserMemory(source) && route.sendsInPlace(bytes);
        Progress progress = Progress.IDLE;
        if (!bareStarted) {
            int leadBytes = route.leadBytes(bytes);
            if (!makeRoom(Header.WORDS + 1 + Route.wordsFor(leadBytes))) {
                return progress;
            }
            if (isUserMemory(source) && !route.sendsInPlace(bytes)) {
                payload.prepareCopy(source, offsetBytes, bytes);
            } else {
                payload.prepare(source, offsetBytes, bytes);
            }
            long piece = Piece.word(zeroCopy ? Piece.ZERO_COPY : Piece.BARE, leadBytes);
            put(sequence, header, piece, source, offsetBytes, leadBytes);
            // The packet must be sent before the payload, since the two may share a tag.
            flush();
            payload.start(leadBytes, bytes);
            bareStarted = true;
            progress = Progress.MOVED;
        }
        bareStarted = !payload.isFinished()
                || (zeroCopy && !put(sequence, null, Piece.word(Piece.CONFIRMED, 0), source, 0, 0));
        return bareStarted ? progress : Progress.DONE;
    }

    /**
     * Whether the source is native memory that a failed call gives back to the program while MPI may be reading it. The
     * library's own staging is safe, as it is kept until MPI has finished.
     */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isUserMemory(Region source) {
        return source.isAddressable() && source != Region.ADDRESSES;
    }

    /**
     * Appends the header if there is one, a {@link Piece} word and {@code bytes} of payload. Returns false if there is
     * no room.
     */
    private boolean put(
            long sequence, @Nullable Header header, long piece, Region source, long offsetBytes, int bytes) {
        int headerWords = header == null ? 0 : Header.WORDS;
        if (!makeRoom(headerWords + 1 + Route.wordsFor(bytes))) {
            return false;
        }
        int payloadWord = filledWords + headerWords + 1;
        Staging block = stage(payloadWord + Route.wordsFor(bytes));
        if (header != null) {
            header.writeTo(block.words(), filledWords);
        }
        block.words().put(payloadWord - 1, piece);
        if (bytes > 0) {
            source.copyTo(offsetBytes, block.address() + (long) payloadWord * Long.BYTES, bytes);
        }
        fillTo(payloadWord + Route.wordsFor(bytes), sequence);
        return true;
    }

    private Staging stage(int endWord) {
        return packet(filling).stage(endWord * Long.BYTES, filledWords * Long.BYTES);
    }

    private void fillTo(int endWord, long sequence) {
        if (filledWords == Route.FIRST_MESSAGE_WORD) {
            firstSequences[filling & (packets.length - 1)] = sequence;
            oldestHeld = Math.min(oldestHeld, sequence);
        }
        filledWords = endWord;
    }

    private boolean makeRoom(int words) {
        if (filledWords + words > batchWords) {
            flush();
        }
        if (filling - oldest == packets.length) {
            oldestUnsent();
        }
        return filling - oldest < packets.length;
    }

    private StagedTransfer packet(int number) {
        StagedTransfer packet = packets[number & (packets.length - 1)];
        if (packet == null) {
            packet = route.sender(route.packetTag());
            packets[number & (packets.length - 1)] = packet;
        }
        return packet;
    }
}
