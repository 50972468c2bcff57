package io.jccl.internal.connection.shm;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.net.PayloadSender;
import io.jccl.internal.connection.net.Route;
import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/** Sends through a {@link ShmFifo} to a rank of the same host. */
public final class ShmSendConnection extends SendConnection implements SlotPool.Holder {
    /**
     * A send returns after this many pieces so that its caller can receive, which puts slots in this core's cache for
     * the next pieces.
     */
    private static final int PIECES_AT_ONCE = 2;

    /** A payload that MPI carries is cut into pieces of this size, as the receiver may have to stage each. */
    private static final int TRANSPORT_PIECE_BYTES = 2 << 20;

    private static final int UNCHOSEN = -1;

    private final ShmArena memory;
    private final FifoWriter fifo;
    private final SlotPool slots;
    private final int maxSlotsInFlight;
    private final PayloadSender payload;
    private final Route route;
    private boolean hasShare;
    private long slotsSent;
    private long slotsReturned;

    /** The kind of frame that carries the current message. {@link #sentBytes} of that message have been sent. */
    private int kind = UNCHOSEN;

    private int sentBytes;

    /** The bytes that MPI is still sending, or that the receiver must read zero-copy before the send is done. */
    private int pendingBytes;

    /** The part of {@link #pendingBytes} that MPI is sending but no frame has announced yet. */
    private int unannouncedBytes;

    /**
     * The FIFO's position after the last zero-copy frame that was not waited for. All such frames have one sequence
     * number.
     */
    private long zeroCopyEnd;

    /** {@code route} is for the payloads that are left to MPI. */
    public ShmSendConnection(ShmArena memory, long fifoOffset, SlotPool slots, Route route) {
        super(memory.inlineBytes());
        this.memory = memory;
        this.fifo = new FifoWriter(memory.heap(), fifoOffset, memory.fifoBytes());
        this.slots = slots;
        this.maxSlotsInFlight = memory.slotsForEachConnection();
        this.route = route;
        this.payload = new PayloadSender(route);
    }

    @Override
    public boolean sendInline(long sequence, Header header, Region source, long offsetBytes, int bytes) {
        return putInFifo(header, source, offsetBytes, bytes);
    }

    @Override
    public Progress send(
            long sequence,
            @Nullable Header header,
            Region source,
            long offsetBytes,
            int bytes,
            ProtocolThresholds thresholds) {
        int chosen = kind == UNCHOSEN ? choose(source, offsetBytes, bytes, thresholds) : kind;
        Progress progress = switch (chosen) {
            case ShmFifo.BY_REFERENCE -> sendByReference(sequence, header, source, offsetBytes, bytes, thresholds);
            case ShmFifo.BY_TRANSPORT -> sendByTransport(header, source, offsetBytes, bytes, thresholds);
            default -> sendPieces(chosen, header, source, offsetBytes, bytes, thresholds);
        };
        sentBytes = progress == Progress.DONE ? 0 : sentBytes;
        kind = sentBytes > 0 || pendingBytes > 0 ? chosen : UNCHOSEN;
        return progress;
    }

    @Override
    public int bytesTaken() {
        return sentBytes;
    }

    @Override
    public long oldestUnsent() {
        if (holdsMessages() && fifo.isConsumedTo(zeroCopyEnd)) {
            oldestHeld = ALL_SENT;
        }
        return oldestHeld;
    }

    @Override
    public boolean close() {
        if (kind == ShmFifo.BY_REFERENCE || kind == ShmFifo.BY_TRANSPORT || oldestUnsent() != ALL_SENT) {
            fifo.withdraw();
        }
        kind = UNCHOSEN;
        return payload.close();
    }

    private int choose(Region source, long offsetBytes, int bytes, ProtocolThresholds thresholds) {
        if (thresholds.inFifo() && thresholds.unitBytes() <= fifo.maxPayloadBytes) {
            return ShmFifo.IN_FIFO;
        } else if (source.isAddressable()
                && bytes >= thresholds.minByReference()
                && memory.heap().offsetOf(source.address(offsetBytes)) != HeapMapping.NOT_IN_HEAP) {
            return ShmFifo.BY_REFERENCE;
        } else if ((source.isAddressable() && bytes >= thresholds.minByTransport() && route.copiesOnce())
                || thresholds.unitBytes() > SlotPool.SLOT_BYTES
                || (thresholds.source() == ProtocolThresholds.Source.OVERWRITTEN
                        && bytes > maxSlotsInFlight * SlotPool.SLOT_BYTES / 2)) {
            return ShmFifo.BY_TRANSPORT;
        }
        hasShare = hasShare || slots.claimShare(this, memory);
        return hasShare ? ShmFifo.IN_SLOT : ShmFifo.BY_TRANSPORT;
    }

    @Override
    public boolean releaseShare() {
        takeBackSlots();
        hasShare = kind == ShmFifo.IN_SLOT || slotsSent != slotsReturned;
        return !hasShare;
    }

    private void takeBackSlots() {
        for (long returned = fifo.slotsReturned(); slotsReturned < returned; slotsReturned++) {
            slots.putCold(fifo.returnedSlot(slotsReturned));
        }
    }

    private Progress sendPieces(
            int chosen,
            @Nullable Header header,
            Region source,
            long offsetBytes,
            int bytes,
            ProtocolThresholds thresholds) {
        boolean inFifo = chosen == ShmFifo.IN_FIFO;
        for (int pieces = 0; pieces < PIECES_AT_ONCE; pieces++) {
            int piece = thresholds.pieceBytes(bytes - sentBytes, inFifo ? fifo.maxPayloadBytes : SlotPool.SLOT_BYTES);
            long at = offsetBytes + sentBytes;
            if (!(inFifo ? putInFifo(header, source, at, piece) : putInSlot(header, source, at, piece))) {
                return pieces == 0 ? Progress.IDLE : Progress.MOVED;
            }
            sentBytes += piece;
            if (sentBytes == bytes) {
                return Progress.DONE;
            }
        }
        return Progress.MOVED;
    }

    private Progress sendByReference(
            long sequence,
            @Nullable Header header,
            Region source,
            long offsetBytes,
            int bytes,
            ProtocolThresholds thresholds) {
        if (pendingBytes > 0) {
            pendingBytes = fifo.isConsumedTo(fifo.position) ? 0 : pendingBytes;
            return pendingBytes == 0 ? Progress.DONE : Progress.IDLE;
        } else if (!fifo.hasRoom(0)) {
            return Progress.IDLE;
        }
        fifo.putWord(memory.heap().offsetOf(source.address(offsetBytes)));
        fifo.publish(header, ShmFifo.BY_REFERENCE, bytes);
        if (thresholds.source() == ProtocolThresholds.Source.UNTOUCHED
                && (oldestHeld == sequence || oldestUnsent() == ALL_SENT)) {
            oldestHeld = sequence;
            zeroCopyEnd = fifo.position;
            return Progress.DONE;
        }
        pendingBytes = bytes;
        return Progress.MOVED;
    }

    private Progress sendByTransport(
            @Nullable Header header, Region source, long offsetBytes, int bytes, ProtocolThresholds thresholds) {
        Progress progress = Progress.IDLE;
        int pieceBytes = transportPieceBytes(bytes, thresholds);
        if (pendingBytes == 0) {
            if (!fifo.hasRoom(0)) {
                return progress;
            }
            // Waiting for each piece costs a fifth of the bandwidth, so all pieces start at once unless the source is
            // staged, or is overwritten piece by piece.
            boolean atOnce = source.isAddressable() && thresholds.source() != ProtocolThresholds.Source.SWAPPED;
            int startedBytes = atOnce ? bytes : Math.min(pieceBytes, bytes - sentBytes);
            if (bytes < SlotPool.SLOT_BYTES) {
                // A message this short comes here only if no slot was free. Its caller still expects it to be buffered,
                // and may reuse the source at any time.
                payload.prepareCopy(source, offsetBytes + sentBytes, startedBytes);
            } else {
                payload.prepare(source, offsetBytes + sentBytes, startedBytes);
            }
            payload.startPieces(startedBytes, pieceBytes);
            pendingBytes = startedBytes;
            unannouncedBytes = startedBytes;
        }
        for (; unannouncedBytes > 0 && fifo.hasRoom(0); progress = Progress.MOVED) {
            int announced = Math.min(pieceBytes, unannouncedBytes);
            fifo.publish(header, ShmFifo.BY_TRANSPORT, announced);
            unannouncedBytes -= announced;
        }
        if (!payload.isFinished() || unannouncedBytes > 0) {
            return progress;
        }
        sentBytes += pendingBytes;
        pendingBytes = 0;
        return sentBytes == bytes ? Progress.DONE : Progress.MOVED;
    }

    /**
     * Pieces are of nearly equal length, so that the last is not so short that {@link Route} would cut it into
     * fragments.
     */
    private static int transportPieceBytes(int bytes, ProtocolThresholds thresholds) {
        if (thresholds.source() == ProtocolThresholds.Source.OVERWRITTEN) {
            return bytes;
        }
        int pieces = Math.ceilDiv(bytes, TRANSPORT_PIECE_BYTES);
        return Math.ceilDiv(Math.ceilDiv(bytes, thresholds.unitBytes()), pieces) * thresholds.unitBytes();
    }

    private boolean putInFifo(@Nullable Header header, Region source, long offsetBytes, int bytes) {
        if (!fifo.hasRoom(bytes)) {
            return false;
        } else if (bytes == Long.BYTES) {
            fifo.putWord(source.getWord(offsetBytes));
        } else if (bytes > 0) {
            source.copyTo(offsetBytes, fifo.payloadAddress(), bytes);
        }
        fifo.publish(header, ShmFifo.IN_FIFO, bytes);
        return true;
    }

    private boolean putInSlot(@Nullable Header header, Region source, long offsetBytes, int bytes) {
        // Returned slots are collected before they run out,
        // so that the pool has an idle slot to trade for the next one received.
        if (slotsSent - slotsReturned >= maxSlotsInFlight - PIECES_AT_ONCE) {
            takeBackSlots();
        }
        if (slotsSent - slotsReturned == maxSlotsInFlight || !fifo.hasRoom(0)) {
            return false;
        }
        long slot = slots.warmest();
        source.copyTo(offsetBytes, slots.address(slot), bytes);
        slots.takeWarmest();
        slotsSent++;
        fifo.putWord(slot);
        fifo.publish(header, ShmFifo.IN_SLOT, bytes);
        return true;
    }
}
