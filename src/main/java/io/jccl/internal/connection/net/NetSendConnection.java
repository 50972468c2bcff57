package io.jccl.internal.connection.net;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import org.jspecify.annotations.Nullable;

/** Sends over a transport. Headers and short payloads share packets, and a long payload follows its packet bare. */
public final class NetSendConnection extends SendConnection {
    /** A sender that never has to wait would otherwise fill a slower receiver's memory. */
    private static final int PACKETS_BETWEEN_WAITS = 256;

    /** A power of two. MPI may not report that a packet has left until its receiver has looked. */
    private static final int PACKETS = 4;

    private final int batchWords;
    private final boolean paced;
    private final PayloadSender payload;

    /** A ring, with the sequence of each packet's first message. It starts again whenever it is empty. */
    private final StagedTransfer[] packets = new StagedTransfer[PACKETS];

    private final long[] firstSequences = new long[PACKETS];

    /** Those from the oldest up to the one that is being filled are in flight. */
    private int oldest;

    private int filling;
    private int filledWords = Route.FIRST_MESSAGE_WORD;
    private int packetsSent;
    private boolean payloadStarted;

    public NetSendConnection(Route route, boolean paced) {
        super(route.inlineBytes());
        this.batchWords = route.batchWords();
        this.paced = paced;
        this.payload = new PayloadSender(route);
        for (int i = 0; i < PACKETS; i++) {
            packets[i] = StagedTransfer.sender(route.transport(), route.peerOrAny(), route.packetTag());
        }
    }

    @Override
    public boolean sendInline(long sequence, Header header, Region source, long offsetBytes, int bytes) {
        if (!makeRoom(bytes)) {
            return false;
        }
        int payloadWord = filledWords + Header.WORDS;
        int endWord = payloadWord + Route.wordsFor(bytes);
        Staging block = packets[filling & (PACKETS - 1)].stage(endWord * Long.BYTES, filledWords * Long.BYTES);
        header.writeTo(block.words(), filledWords);
        // A copy that finds the arena closed leaves the packet as it was.
        if (bytes == Long.BYTES) {
            block.words().put(payloadWord, source.getWord(offsetBytes));
        } else if (bytes > 0) {
            source.copyTo(offsetBytes, block.address() + (long) payloadWord * Long.BYTES, bytes);
        }
        if (filledWords == Route.FIRST_MESSAGE_WORD) {
            firstSequences[filling & (PACKETS - 1)] = sequence;
            oldestHeld = Math.min(oldestHeld, sequence);
        }
        filledWords = endWord;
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
        Progress progress = Progress.IDLE;
        if (!payloadStarted) {
            if (header != null && !makeRoom(0)) {
                return progress;
            }
            payload.prepare(source, offsetBytes, bytes);
            if (header != null) {
                sendInline(sequence, header, source, 0, 0);
            }
            // The packet goes first: the two may have one tag.
            flush();
            payload.start(bytes);
            progress = Progress.MOVED;
        }
        payloadStarted = !payload.isFinished();
        return payloadStarted ? progress : Progress.DONE;
    }

    @Override
    public void flush() {
        if (filledWords > Route.FIRST_MESSAGE_WORD) {
            StagedTransfer packet = packets[filling & (PACKETS - 1)];
            Staging block = packet.stage(0, 0);
            block.words().put(0, filledWords);
            packet.start(
                    block.address(), filledWords * Long.BYTES, paced && ++packetsSent % PACKETS_BETWEEN_WAITS == 0);
            filling++;
            filledWords = Route.FIRST_MESSAGE_WORD;
        }
    }

    @Override
    public long oldestUnsent() {
        while (oldest != filling && packets[oldest & (PACKETS - 1)].isFinished()) {
            oldest++;
        }
        if (oldest == filling && filledWords == Route.FIRST_MESSAGE_WORD) {
            oldest = 0;
            filling = 0;
            oldestHeld = ALL_SENT;
        } else {
            oldestHeld = firstSequences[oldest & (PACKETS - 1)];
        }
        return oldestHeld;
    }

    @Override
    public boolean close() {
        for (StagedTransfer packet : packets) {
            packet.close();
        }
        oldest = filling;
        filledWords = Route.FIRST_MESSAGE_WORD;
        oldestHeld = ALL_SENT;
        return payload.close();
    }

    private boolean makeRoom(int bytes) {
        if (filledWords + Header.WORDS + Route.wordsFor(bytes) > batchWords) {
            flush();
        }
        if (filling - oldest == PACKETS) {
            oldestUnsent();
        }
        return filling - oldest < PACKETS;
    }
}
