package io.jccl.internal.connection.shm;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.Withdrawn;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Staging;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Receives from the {@link ShmFifo} of a rank of the same host. Pieces are handed over where they lie, to be combined there. */
public final class ShmRecvConnection extends RecvConnection {
    private final long senderBase;
    private final SlotPool slots;
    private final long directoryEntry;

    /** For single messages, or for all if the sender found no room for a ring. */
    private final RecvConnection transport;

    private final Header header = new Header();
    private @Nullable Staging unpacked;
    private long ring = ShmFifo.UNMADE;
    private long line;
    private long linesConsumed;
    private int slotsReceived;
    private boolean hasHeader;
    private int kind;
    private int messageBytes;

    public ShmRecvConnection(long senderBase, long directoryEntry, SlotPool slots, RecvConnection transport) {
        this.slots = slots;
        this.senderBase = senderBase;
        this.directoryEntry = directoryEntry;
        this.transport = transport;
    }

    @Override
    public @Nullable Header header() {
        if (ring <= 0 && !findRing()) {
            return ring == ShmFifo.NO_RING ? transport.header() : null;
        }
        if (!hasHeader) {
            if (!ShmFifo.isLine(ShmFifo.flag(line), linesConsumed)) {
                return null;
            }
            header.readFrom(line);
            hasHeader = true;
        }
        return header;
    }

    @Override
    public boolean poll(int bytes, long directAddress) {
        if (ring <= 0 && !findRing()) {
            return ring == ShmFifo.NO_RING && pollTransport(bytes, directAddress);
        }
        long flag = ShmFifo.flag(line);
        if (!ShmFifo.isLine(flag, linesConsumed)) {
            return false;
        }
        messageBytes = bytes;
        kind = ShmFifo.kind(flag);
        pieceBytes = ShmFifo.bytes(flag);
        if (kind == ShmFifo.BY_TRANSPORT) {
            boolean ready = pollTransport(bytes, directAddress);
            if (ready) {
                checkNotWithdrawn();
            }
            return ready;
        } else if (kind != ShmFifo.IN_LINES) {
            long place = RawMemory.getLong(line + Header.BYTES);
            pieceAddress = kind == ShmFifo.IN_SLOT ? slots.address(place) : senderBase + place;
            return true;
        }
        pieceAddress = line + Header.BYTES;
        return pieceBytes <= ShmFifo.FIRST_PAYLOAD_BYTES || unpackLines();
    }

    @Override
    public boolean release() {
        if (ring == ShmFifo.NO_RING) {
            return transport.release();
        }
        if (kind == ShmFifo.IN_SLOT) {
            RawMemory.putLong(
                    ShmFifo.returned(ring, slotsReceived++), slots.trade(RawMemory.getLong(line + Header.BYTES)));
        } else if (kind == ShmFifo.BY_REFERENCE) {
            checkNotWithdrawn();
        } else if (kind == ShmFifo.BY_TRANSPORT) {
            transport.release();
        }
        for (int lines = kind == ShmFifo.IN_LINES ? ShmFifo.linesFor(pieceBytes) : 1; lines > 0; lines--) {
            line = ShmFifo.next(ring, line);
            linesConsumed++;
        }
        RawMemory.setRelease(ring + ShmFifo.CONSUMED, linesConsumed);
        pieceOffset += pieceBytes;
        if (pieceOffset < messageBytes) {
            return false;
        }
        pieceOffset = 0;
        hasHeader = false;
        return true;
    }

    @Override
    public boolean close() {
        Staging.giveBack(unpacked);
        unpacked = null;
        return transport.close();
    }

    private boolean findRing() {
        if (ring == ShmFifo.UNMADE) {
            long offset = RawMemory.getAcquire(directoryEntry);
            ring = offset > 0 ? senderBase + offset : offset;
            line = ring + ShmFifo.FIRST_LINE;
        }
        return ring > 0;
    }

    private boolean pollTransport(int bytes, long directAddress) {
        boolean ready = transport.poll(bytes, directAddress);
        pieceAddress = transport.pieceAddress();
        pieceBytes = transport.pieceBytes();
        return ready;
    }

    private boolean unpackLines() {
        unpacked = unpacked == null ? Staging.borrow(ShmFifo.MAX_BYTES_IN_LINES) : unpacked;
        pieceAddress = unpacked.address();
        ShmFifo.copyWords(line + Header.BYTES, pieceAddress, ShmFifo.FIRST_PAYLOAD_BYTES);
        long from = line;
        long number = linesConsumed;
        for (int at = ShmFifo.FIRST_PAYLOAD_BYTES; at < pieceBytes; at += ShmFifo.LINE_PAYLOAD_BYTES) {
            from = ShmFifo.next(ring, from);
            if (!ShmFifo.isLine(ShmFifo.flag(from), ++number)) {
                return false;
            }
            ShmFifo.copyWords(from, pieceAddress + at, ShmFifo.LINE_PAYLOAD_BYTES);
        }
        return true;
    }

    // Asked after the piece was read: if the sender still stood by it then, what was read is what was sent.
    private void checkNotWithdrawn() {
        VarHandle.loadLoadFence();
        if (RawMemory.getAcquire(ring + ShmFifo.WITHDRAWN) != 0) {
            throw new Withdrawn();
        }
    }
}
