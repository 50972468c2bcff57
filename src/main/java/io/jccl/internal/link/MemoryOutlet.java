package io.jccl.internal.link;

import io.jccl.internal.memory.Native;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.SharedHeap;
import io.jccl.internal.memory.Staging;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Sends through a {@link Ring} to a rank of the same host. */
final class MemoryOutlet implements Outlet {

    /** Stopping after a few lets the caller receive, which yields warm slots for the next. */
    private static final int PIECES_AT_ONCE = 2;

    private enum Path {
        UNCHOSEN,
        LINES,
        SLOTS,
        REFERENCE,
        TRANSPORT
    }

    private final Allotment memory;
    private final long ring;
    private final Outlet transport;
    private final Staging packed = Staging.borrow(Ring.MOST_BYTES_IN_LINES);
    private long line;
    private long linesSent;
    private long linesConsumed;

    private final Slots slots;
    private final int mostSlotsInFlight;

    /** Each line remembers how many slots had been sent. All have been given back once it is consumed. */
    private final int[] slotsSentAfterLine = new int[256];

    private long ownSlots = Ring.UNMADE;
    private int slotsSent;
    private int slotsReturned;

    private Path path = Path.UNCHOSEN;
    private int sentBytes;
    private boolean announced;
    private boolean closed;

    MemoryOutlet(Allotment memory, long ringOffset, Slots slots, Outlet transport) {
        this.memory = memory;
        this.ring = memory.base() + ringOffset;
        this.line = ring + Ring.FIRST_LINE;
        this.slots = slots;
        this.mostSlotsInFlight = memory.slotsForEachLink();
        this.transport = transport;
    }

    @Override
    public Progress send(@Nullable Header header, Region source, long offsetBytes, int bytes, Handling handling) {
        // The commonest message of all needs no state.
        if (bytes <= Ring.FIRST_PAYLOAD_BYTES && bytes <= handling.mostInLines() && hasLines(1)) {
            source.copyTo(offsetBytes, line + Header.BYTES, bytes);
            publish(header, Ring.IN_LINES, bytes);
            claimNextLine();
            return Progress.DONE;
        }
        Path chosen = path == Path.UNCHOSEN ? choose(source, offsetBytes, bytes, handling) : path;
        Progress progress = chosen == Path.LINES || chosen == Path.SLOTS
                ? sendPieces(chosen, header, source, offsetBytes, bytes, handling)
                : sendWhole(chosen, header, source, offsetBytes, bytes, handling);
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
            Native.setRelease(ring + Ring.WITHDRAWN, 1);
            VarHandle.fullFence();
        }
        path = Path.UNCHOSEN;
        if (!closed) {
            closed = true;
            Staging.giveBack(packed);
        }
        return transport.close();
    }

    private Path choose(Region source, long offsetBytes, int bytes, Handling handling) {
        if (bytes <= handling.mostInLines() && handling.unitBytes() <= Ring.MOST_BYTES_IN_LINES) {
            return Path.LINES;
        } else if (source.isAddressable()
                && bytes >= handling.leastByReference()
                && memory.contains(source.address(offsetBytes))) {
            return Path.REFERENCE;
        } else if ((source.isAddressable() && bytes >= handling.leastByTransport())
                || handling.unitBytes() > Slots.SLOT_BYTES
                || (handling.mustFit() && bytes > mostSlotsInFlight * Slots.SLOT_BYTES / 2)) {
            return Path.TRANSPORT;
        }
        if (ownSlots == Ring.UNMADE) {
            ownSlots = memory.allocate((long) mostSlotsInFlight * Slots.SLOT_BYTES);
            slots.add(ownSlots, ownSlots == SharedHeap.NO_ROOM ? 0 : mostSlotsInFlight);
        }
        return ownSlots == SharedHeap.NO_ROOM ? Path.TRANSPORT : Path.SLOTS;
    }

    private Progress sendPieces(
            Path chosen, @Nullable Header header, Region source, long offsetBytes, int bytes, Handling handling) {
        for (int pieces = 0; pieces < PIECES_AT_ONCE; pieces++) {
            int piece = handling.pieceBytes(
                    bytes - sentBytes, chosen == Path.LINES ? Ring.MOST_BYTES_IN_LINES : Slots.SLOT_BYTES);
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
            Path chosen, @Nullable Header header, Region source, long offsetBytes, int bytes, Handling handling) {
        if (!announced && !hasLines(1)) {
            return Progress.IDLE;
        }
        // The transport goes first: it copies what has no address, which may fail, and then nothing has been said.
        Progress progress =
                chosen == Path.TRANSPORT ? transport.send(null, source, offsetBytes, bytes, handling) : Progress.IDLE;
        if (!announced) {
            Native.putLong(line + Header.BYTES, source.address(offsetBytes) - memory.base());
            publish(header, chosen == Path.TRANSPORT ? Ring.BY_TRANSPORT : Ring.BY_REFERENCE, bytes);
            announced = true;
            return progress == Progress.DONE ? progress : Progress.MOVED;
        }
        return chosen == Path.REFERENCE && hasLines(Ring.LINES) ? Progress.DONE : progress;
    }

    private boolean putInLines(@Nullable Header header, Region source, long offsetBytes, int bytes) {
        if (!hasLines(Ring.linesFor(bytes))) {
            return false;
        }
        long from = packed.address();
        source.copyTo(offsetBytes, from, bytes);
        Ring.copyWords(from, line + Header.BYTES, Ring.FIRST_PAYLOAD_BYTES);
        publish(header, Ring.IN_LINES, bytes);
        for (int at = Ring.FIRST_PAYLOAD_BYTES; at < bytes; at += Ring.LINE_PAYLOAD_BYTES) {
            Ring.copyWords(from + at, line, Ring.LINE_PAYLOAD_BYTES);
            publish(null, Ring.IN_LINES, 0);
        }
        return true;
    }

    private boolean putInSlot(@Nullable Header header, Region source, long offsetBytes, int bytes) {
        // Catching up early keeps a slot idle here, to be traded for the next warm one.
        if (slotsSent - slotsReturned >= mostSlotsInFlight - PIECES_AT_ONCE) {
            catchUp();
        }
        if (slotsSent - slotsReturned == mostSlotsInFlight || !hasLines(1)) {
            return false;
        }
        long slot = slots.warmest();
        source.copyTo(offsetBytes, slots.address(slot), bytes);
        slots.takeWarmest();
        slotsSent++;
        Native.putLong(line + Header.BYTES, slot);
        publish(header, Ring.IN_SLOT, bytes);
        return true;
    }

    private void publish(@Nullable Header header, int kind, int bytes) {
        if (header != null) {
            header.writeTo(line);
        }
        Ring.publish(line, linesSent, kind, bytes);
        line = Ring.next(ring, line);
        slotsSentAfterLine[(int) ++linesSent & 255] = slotsSent;
    }

    // Taking the next line for writing now, while the reply is on its way, spares the next message that wait.
    private void claimNextLine() {
        if (hasLines(1)) {
            Native.putLong(line, 0);
        }
    }

    // The receiver's count is read only when it must be, so its cache line stays with the receiver.
    private boolean hasLines(int lines) {
        if (linesSent + lines - linesConsumed > Ring.LINES) {
            catchUp();
        }
        return linesSent + lines - linesConsumed <= Ring.LINES;
    }

    private void catchUp() {
        linesConsumed = Native.getAcquire(ring + Ring.CONSUMED);
        for (; slotsReturned != slotsSentAfterLine[(int) linesConsumed & 255]; slotsReturned++) {
            slots.putCold(Native.getLong(Ring.returned(ring, slotsReturned)));
        }
    }
}
