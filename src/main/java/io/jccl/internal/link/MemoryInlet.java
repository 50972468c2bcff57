package io.jccl.internal.link;

import io.jccl.internal.memory.Native;
import io.jccl.internal.memory.Staging;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Receives from the {@link Ring} of a rank of the same host. Pieces are handed over where they lie, to be combined there. */
final class MemoryInlet extends Inlet {
    private final long senderBase;
    private final Slots slots;
    private final long directoryEntry;

    /** For single messages, or for all if the sender found no room for a ring. */
    private final Inlet transport;

    private final Header header = new Header();
    private @Nullable Staging unpacked;
    private long ring = Ring.UNMADE;
    private long line;
    private long linesConsumed;
    private int slotsReceived;
    private boolean hasHeader;
    private int kind;
    private int messageBytes;

    MemoryInlet(long senderBase, long directoryEntry, Slots slots, Inlet transport) {
        this.slots = slots;
        this.senderBase = senderBase;
        this.directoryEntry = directoryEntry;
        this.transport = transport;
    }

    @Override
    public @Nullable Header header() {
        if (ring <= 0 && !findRing()) {
            return ring == Ring.NO_RING ? transport.header() : null;
        }
        if (!hasHeader) {
            if (!Ring.isLine(Ring.flag(line), linesConsumed)) {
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
            return ring == Ring.NO_RING && pollTransport(bytes, directAddress);
        }
        long flag = Ring.flag(line);
        if (!Ring.isLine(flag, linesConsumed)) {
            return false;
        }
        messageBytes = bytes;
        kind = Ring.kind(flag);
        pieceBytes = Ring.bytes(flag);
        if (kind == Ring.BY_TRANSPORT) {
            boolean ready = pollTransport(bytes, directAddress);
            if (ready) {
                checkNotWithdrawn();
            }
            return ready;
        } else if (kind != Ring.IN_LINES) {
            long place = Native.getLong(line + Header.BYTES);
            pieceAddress = kind == Ring.IN_SLOT ? slots.address(place) : senderBase + place;
            return true;
        }
        pieceAddress = line + Header.BYTES;
        return pieceBytes <= Ring.FIRST_PAYLOAD_BYTES || unpackLines();
    }

    @Override
    public boolean release() {
        if (ring == Ring.NO_RING) {
            return transport.release();
        }
        if (kind == Ring.IN_SLOT) {
            Native.putLong(Ring.returned(ring, slotsReceived++), slots.trade(Native.getLong(line + Header.BYTES)));
        } else if (kind == Ring.BY_REFERENCE) {
            checkNotWithdrawn();
        } else if (kind == Ring.BY_TRANSPORT) {
            transport.release();
        }
        for (int lines = kind == Ring.IN_LINES ? Ring.linesFor(pieceBytes) : 1; lines > 0; lines--) {
            line = Ring.next(ring, line);
            linesConsumed++;
        }
        Native.setRelease(ring + Ring.CONSUMED, linesConsumed);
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
        if (ring == Ring.UNMADE) {
            long offset = Native.getAcquire(directoryEntry);
            ring = offset > 0 ? senderBase + offset : offset;
            line = ring + Ring.FIRST_LINE;
        }
        return ring > 0;
    }

    private boolean pollTransport(int bytes, long directAddress) {
        boolean ready = transport.poll(bytes, directAddress);
        pieceAddress = transport.pieceAddress;
        pieceBytes = transport.pieceBytes;
        return ready;
    }

    private boolean unpackLines() {
        unpacked = unpacked == null ? Staging.borrow(Ring.MOST_BYTES_IN_LINES) : unpacked;
        pieceAddress = unpacked.address();
        Ring.copyWords(line + Header.BYTES, pieceAddress, Ring.FIRST_PAYLOAD_BYTES);
        long from = line;
        long number = linesConsumed;
        for (int at = Ring.FIRST_PAYLOAD_BYTES; at < pieceBytes; at += Ring.LINE_PAYLOAD_BYTES) {
            from = Ring.next(ring, from);
            if (!Ring.isLine(Ring.flag(from), ++number)) {
                return false;
            }
            Ring.copyWords(from, pieceAddress + at, Ring.LINE_PAYLOAD_BYTES);
        }
        return true;
    }

    // Asked after the piece was read: if the sender still stood by it then, what was read is what was sent.
    private void checkNotWithdrawn() {
        VarHandle.loadLoadFence();
        if (Native.getAcquire(ring + Ring.WITHDRAWN) != 0) {
            throw new Withdrawn();
        }
    }
}
