package io.jccl.internal.connection.shm;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Sends through a {@link ShmFifo} to a rank of the same host. */
public final class ShmSendConnection implements SendConnection {

    /** Stopping after a few lets the caller receive, which yields warm slots for the next. */
    private static final int PIECES_AT_ONCE = 2;

    private enum Path {
        UNCHOSEN,
        LINES,
        SLOTS,
        REFERENCE,
        TRANSPORT
    }

    private final ShmArena memory;
    private final long ring;
    private final SendConnection transport;
    private final Staging packed = Staging.borrow(ShmFifo.MAX_BYTES_IN_LINES);
    private long line;
    private long linesSent;
    private long linesConsumed;

    private final SlotPool slots;
    private final int maxSlotsInFlight;

    /** Each line remembers how many slots had been sent. All have been given back once it is consumed. */
    private final int[] slotsSentAfterLine = new int[256];

    private long ownSlots = ShmFifo.UNMADE;
    private int slotsSent;
    private int slotsReturned;

    private Path path = Path.UNCHOSEN;
    private int sentBytes;
    private boolean announced;
    private boolean closed;

    public ShmSendConnection(ShmArena memory, long ringOffset, SlotPool slots, SendConnection transport) {
        this.memory = memory;
        this.ring = memory.base() + ringOffset;
        this.line = ring + ShmFifo.FIRST_LINE;
        this.slots = slots;
        this.maxSlotsInFlight = memory.slotsForEachLink();
        this.transport = transport;
    }

    @Override
    public Progress send(
            @Nullable Header header, Region source, long offsetBytes, int bytes, ProtocolThresholds thresholds) {
        // The commonest message of all needs no state.
        if (bytes <= ShmFifo.FIRST_PAYLOAD_BYTES && bytes <= thresholds.maxInLines() && hasLines(1)) {
            source.copyTo(offsetBytes, line + Header.BYTES, bytes);
            publish(header, ShmFifo.IN_LINES, bytes);
            claimNextLine();
            return Progress.DONE;
        }
        Path chosen = path == Path.UNCHOSEN ? choose(source, offsetBytes, bytes, thresholds) : path;
        Progress progress = chosen == Path.LINES || chosen == Path.SLOTS
                ? sendPieces(chosen, header, source, offsetBytes, bytes, thresholds)
                : sendWhole(chosen, header, source, offsetBytes, bytes, thresholds);
        if (progress == Progress.DONE) {
            sentBytes = 0;
            announced = false;
            claimNextLine();
        }
        path = announced || sentBytes > 0 ? chosen : Path.UNCHOSEN;
        return progress;
    }

    @Override
    public boolean close() {
        if (path == Path.REFERENCE || path == Path.TRANSPORT) {
            RawMemory.setRelease(ring + ShmFifo.WITHDRAWN, 1);
            VarHandle.fullFence();
        }
        path = Path.UNCHOSEN;
        if (!closed) {
            closed = true;
            Staging.giveBack(packed);
        }
        return transport.close();
    }

    private Path choose(Region source, long offsetBytes, int bytes, ProtocolThresholds thresholds) {
        if (bytes <= thresholds.maxInLines() && thresholds.unitBytes() <= ShmFifo.MAX_BYTES_IN_LINES) {
            return Path.LINES;
        } else if (source.isAddressable()
                && bytes >= thresholds.minByReference()
                && memory.contains(source.address(offsetBytes))) {
            return Path.REFERENCE;
        } else if ((source.isAddressable() && bytes >= thresholds.minByTransport())
                || thresholds.unitBytes() > SlotPool.SLOT_BYTES
                || (thresholds.mustFit() && bytes > maxSlotsInFlight * SlotPool.SLOT_BYTES / 2)) {
            return Path.TRANSPORT;
        }
        if (ownSlots == ShmFifo.UNMADE) {
            ownSlots = memory.allocate((long) maxSlotsInFlight * SlotPool.SLOT_BYTES);
            slots.add(ownSlots, ownSlots == SharedHeap.NO_ROOM ? 0 : maxSlotsInFlight);
        }
        return ownSlots == SharedHeap.NO_ROOM ? Path.TRANSPORT : Path.SLOTS;
    }

    private Progress sendPieces(
            Path chosen,
            @Nullable Header header,
            Region source,
            long offsetBytes,
            int bytes,
            ProtocolThresholds thresholds) {
        for (int pieces = 0; pieces < PIECES_AT_ONCE; pieces++) {
            int piece = thresholds.pieceBytes(
                    bytes - sentBytes, chosen == Path.LINES ? ShmFifo.MAX_BYTES_IN_LINES : SlotPool.SLOT_BYTES);
            long at = offsetBytes + sentBytes;
            if (!(chosen == Path.LINES
                    ? putInLines(header, source, at, piece)
                    : putInSlot(header, source, at, piece))) {
                return pieces == 0 ? Progress.IDLE : Progress.MOVED;
            }
            sentBytes += piece;
            if (sentBytes == bytes) {
                return Progress.DONE;
            }
        }
        return Progress.MOVED;
    }

    private Progress sendWhole(
            Path chosen,
            @Nullable Header header,
            Region source,
            long offsetBytes,
            int bytes,
            ProtocolThresholds thresholds) {
        if (!announced && !hasLines(1)) {
            return Progress.IDLE;
        }
        // The transport goes first: it copies what has no address, which may fail, and then nothing has been said.
        Progress progress =
                chosen == Path.TRANSPORT ? transport.send(null, source, offsetBytes, bytes, thresholds) : Progress.IDLE;
        if (!announced) {
            RawMemory.putLong(line + Header.BYTES, source.address(offsetBytes) - memory.base());
            publish(header, chosen == Path.TRANSPORT ? ShmFifo.BY_TRANSPORT : ShmFifo.BY_REFERENCE, bytes);
            announced = true;
            return progress == Progress.DONE ? progress : Progress.MOVED;
        }
        return chosen == Path.REFERENCE && hasLines(ShmFifo.LINES) ? Progress.DONE : progress;
    }

    private boolean putInLines(@Nullable Header header, Region source, long offsetBytes, int bytes) {
        if (!hasLines(ShmFifo.linesFor(bytes))) {
            return false;
        }
        long from = packed.address();
        source.copyTo(offsetBytes, from, bytes);
        ShmFifo.copyWords(from, line + Header.BYTES, ShmFifo.FIRST_PAYLOAD_BYTES);
        publish(header, ShmFifo.IN_LINES, bytes);
        for (int at = ShmFifo.FIRST_PAYLOAD_BYTES; at < bytes; at += ShmFifo.LINE_PAYLOAD_BYTES) {
            ShmFifo.copyWords(from + at, line, ShmFifo.LINE_PAYLOAD_BYTES);
            publish(null, ShmFifo.IN_LINES, 0);
        }
        return true;
    }

    private boolean putInSlot(@Nullable Header header, Region source, long offsetBytes, int bytes) {
        // Catching up early keeps a slot idle here, to be traded for the next warm one.
        if (slotsSent - slotsReturned >= maxSlotsInFlight - PIECES_AT_ONCE) {
            catchUp();
        }
        if (slotsSent - slotsReturned == maxSlotsInFlight || !hasLines(1)) {
            return false;
        }
        long slot = slots.warmest();
        source.copyTo(offsetBytes, slots.address(slot), bytes);
        slots.takeWarmest();
        slotsSent++;
        RawMemory.putLong(line + Header.BYTES, slot);
        publish(header, ShmFifo.IN_SLOT, bytes);
        return true;
    }

    private void publish(@Nullable Header header, int kind, int bytes) {
        if (header != null) {
            header.writeTo(line);
        }
        ShmFifo.publish(line, linesSent, kind, bytes);
        line = ShmFifo.next(ring, line);
        slotsSentAfterLine[(int) ++linesSent & 255] = slotsSent;
    }

    // Taking the next line for writing now, while the reply is on its way, spares the next message that wait.
    private void claimNextLine() {
        if (hasLines(1)) {
            RawMemory.putLong(line, 0);
        }
    }

    // The receiver's count is read only when it must be, so its cache line stays with the receiver.
    private boolean hasLines(int lines) {
        if (linesSent + lines - linesConsumed > ShmFifo.LINES) {
            catchUp();
        }
        return linesSent + lines - linesConsumed <= ShmFifo.LINES;
    }

    private void catchUp() {
        linesConsumed = RawMemory.getAcquire(ring + ShmFifo.CONSUMED);
        for (; slotsReturned != slotsSentAfterLine[(int) linesConsumed & 255]; slotsReturned++) {
            slots.putCold(RawMemory.getLong(ShmFifo.returned(ring, slotsReturned)));
        }
    }
}
