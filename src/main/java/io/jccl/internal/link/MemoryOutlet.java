package io.jccl.internal.link;

import io.jccl.internal.memory.Native;
import org.jspecify.annotations.Nullable;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.SharedHeap;
import io.jccl.internal.memory.Staging;
import java.lang.invoke.VarHandle;

/** Sends through a {@link Ring} to a rank of the same host. */
final class MemoryOutlet implements Outlet {
    
    private static final int MOST_PIECE_BYTES = Integer.getInteger("t.piece", 32 << 10);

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

    /** Slots are a ring of bytes. Each line remembers how far they had come, which is free once it is consumed. */
    private final long[] slotsUsedAfterLine = new long[256];

    private final int slotBytes;
    private long slots = Ring.UNMADE;
    private long slotsUsed;
    private long slotsFreed;

    private Path path = Path.UNCHOSEN;
    private int sentBytes;
    private boolean announced;
    private boolean closed;

    MemoryOutlet(Allotment memory, long ringOffset, Outlet transport) {
        this.memory = memory;
        this.ring = memory.base() + ringOffset;
        this.line = ring + Ring.FIRST_LINE;
        this.slotBytes = memory.slotBytes();
        this.transport = transport;
    }

    @Override
    public Progress send(@Nullable Header header, Region source, long offsetBytes, int bytes, Handling handling) {
        // The commonest message of all needs no state.
        if (bytes <= Ring.FIRST_PAYLOAD_BYTES && bytes <= handling.mostInLines() && hasLines(1)) {
            source.copyTo(offsetBytes, line + Header.BYTES, bytes);
            publish(header, Ring.IN_LINES, bytes);
            return Progress.DONE;
        }
        Path chosen = path == Path.UNCHOSEN ? choose(source, offsetBytes, bytes, handling) : path;
        Progress progress = chosen == Path.LINES || chosen == Path.SLOTS
                ? sendPieces(chosen, header, source, offsetBytes, bytes, handling)
                : sendWhole(chosen, header, source, offsetBytes, bytes, handling);
        if (progress == Progress.DONE) {
            sentBytes = 0;
            announced = false;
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
        } else if (source.isAddressable() && bytes >= handling.leastByReference() && memory.contains(source.address(offsetBytes))) {
            return Path.REFERENCE;
        } else if ((source.isAddressable() && bytes >= handling.leastByTransport()) || handling.unitBytes() > MOST_PIECE_BYTES) {
            return Path.TRANSPORT;
        }
        if (slots == Ring.UNMADE) {
            slots = memory.allocate(slotBytes);
        }
        return slots == SharedHeap.NO_ROOM ? Path.TRANSPORT : Path.SLOTS;
    }

    private Progress sendPieces(Path chosen, @Nullable Header header, Region source, long offsetBytes, int bytes, Handling handling) {
        Progress progress = Progress.IDLE;
        do {
            int piece = handling.pieceBytes(bytes - sentBytes, chosen == Path.LINES ? Ring.MOST_BYTES_IN_LINES : MOST_PIECE_BYTES);
            long at = offsetBytes + sentBytes;
            if (!(chosen == Path.LINES ? putInLines(header, source, at, piece) : putInSlot(header, source, at, piece))) {
                return progress;
            }
            sentBytes += piece;
            progress = Progress.MOVED;
        } while (sentBytes < bytes);
        return Progress.DONE;
    }

    private Progress sendWhole(Path chosen, @Nullable Header header, Region source, long offsetBytes, int bytes, Handling handling) {
        if (!announced && !hasLines(1)) {
            return Progress.IDLE;
        }
        // The transport goes first: it copies what has no address, which may fail, and then nothing has been said.
        Progress progress = chosen == Path.TRANSPORT ? transport.send(null, source, offsetBytes, bytes, handling) : Progress.IDLE;
        if (!announced) {
            Native.putLong(line + Header.BYTES, source.address(offsetBytes) - memory.base());
            publish(header, chosen == Path.TRANSPORT ? Ring.BY_TRANSPORT : Ring.IN_HEAP, bytes);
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
        int untilWrap = slotBytes - (int) (slotsUsed & (slotBytes - 1));
        long start = bytes <= untilWrap ? slotsUsed : slotsUsed + untilWrap;
        long end = start + ((bytes + Native.CACHE_LINE_BYTES - 1) & -Native.CACHE_LINE_BYTES);
        if (end - slotsFreed > slotBytes) {
            catchUp();
        }
        if (end - slotsFreed > slotBytes || !hasLines(1)) {
            return false;
        }
        long slot = slots + (start & (slotBytes - 1));
        source.copyTo(offsetBytes, memory.base() + slot, bytes);
        slotsUsed = end;
        Native.putLong(line + Header.BYTES, slot);
        publish(header, Ring.IN_HEAP, bytes);
        return true;
    }

    private void publish(@Nullable Header header, int kind, int bytes) {
        if (header != null) {
            header.writeTo(line);
        }
        Ring.publish(line, linesSent, kind, bytes);
        line = Ring.next(ring, line);
        slotsUsedAfterLine[(int) ++linesSent & 255] = slotsUsed;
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
        slotsFreed = slotsUsedAfterLine[(int) linesConsumed & 255];
    }
}
