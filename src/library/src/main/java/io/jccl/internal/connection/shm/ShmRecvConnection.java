package io.jccl.internal.connection.shm;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.Withdrawn;
import io.jccl.internal.connection.net.PayloadReceiver;
import io.jccl.internal.connection.net.Route;

/**
 * Receives from the {@link ShmFifo} of a rank of the same host. The caller reads each piece in place, so a reduction
 * needs no copy.
 */
public final class ShmRecvConnection extends RecvConnection {
    private final FifoReader fifo;
    private final HeapMapping senderHeap;
    private final SlotPool slots;
    private final PayloadReceiver payload;
    private int kind;
    private int messageBytes;

    /** {@code route} is for the payloads that the sender leaves to MPI. */
    public ShmRecvConnection(ShmArena memory, HeapMapping senderHeap, long fifoOffset, SlotPool slots, Route route) {
        super(memory.inlineBytes());
        this.fifo = new FifoReader(senderHeap, fifoOffset, memory.fifoBytes());
        this.senderHeap = senderHeap;
        this.slots = slots;
        this.payload = new PayloadReceiver(route);
    }

    @Override
    public boolean hasHeader() {
        return fifo.hasFrame();
    }

    @Override
    public boolean isHeader(Header expected) {
        return expected.isAt(fifo.words, fifo.frame + ShmFifo.HEADER_WORD);
    }

    @Override
    public Header readHeader(Header into) {
        return into.readFrom(fifo.words, fifo.frame + ShmFifo.HEADER_WORD);
    }

    @Override
    public long inlineAddress() {
        return fifo.payloadAddress();
    }

    @Override
    public long inlineWord() {
        return fifo.word();
    }

    @Override
    public void releaseInline(int bytes) {
        fifo.consume(bytes, false);
    }

    @Override
    public void dropHeader() {
        // The header shares its frame with the first piece, and is consumed with that.
    }

    @Override
    public boolean poll(int bytes, long directAddress) {
        if (!fifo.hasFrame()) {
            return false;
        }
        messageBytes = bytes;
        pieceBytes = fifo.bytes();
        kind = fifo.kind();
        if (kind == ShmFifo.IN_SLOT) {
            pieceAddress = slots.address(fifo.word());
        } else if (kind == ShmFifo.IN_FIFO) {
            pieceAddress = fifo.payloadAddress();
        } else if (kind == ShmFifo.BY_REFERENCE) {
            pieceAddress = senderHeap.address(fifo.word());
        } else if (payload.poll(pieceBytes, directAddress == NOWHERE ? NOWHERE : directAddress + pieceOffset)) {
            checkNotWithdrawn();
            pieceAddress = payload.address();
        } else {
            return false;
        }
        return true;
    }

    @Override
    public boolean release() {
        if (kind == ShmFifo.IN_SLOT) {
            fifo.returnSlot(slots.trade(fifo.word()));
        } else if (kind == ShmFifo.BY_REFERENCE) {
            checkNotWithdrawn();
        } else if (kind == ShmFifo.BY_TRANSPORT) {
            payload.release();
        }
        fifo.consume(kind == ShmFifo.IN_FIFO ? pieceBytes : 0, kind == ShmFifo.BY_REFERENCE);
        int received = pieceOffset + pieceBytes;
        pieceOffset = received < messageBytes ? received : 0;
        return received >= messageBytes;
    }

    @Override
    public boolean close() {
        return payload.close();
    }

    private void checkNotWithdrawn() {
        if (fifo.isWithdrawn()) {
            throw new Withdrawn();
        }
    }
}
