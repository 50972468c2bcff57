package io.jccl.internal.connection.net;

import io.jccl.internal.memory.Region;

/** Sends one long payload at a time, bare, and straight from the user's memory where that has an address. */
public final class PayloadSender {
    private final Route route;
    private final StagedTransfer transfer;
    private long address;

    public PayloadSender(Route route) {
        this.route = route;
        this.transfer = route.sender(route.payloadTag());
    }

    /** Copies what has no address. That may find its arena closed, so it comes before the receiver is told anything. */
    public void prepare(Region source, long offsetBytes, int bytes) {
        if (source.isAddressable()) {
            address = source.address(offsetBytes);
            transfer.sourceMayVanish = source.isClosable();
        } else {
            prepareCopy(source, offsetBytes, bytes);
        }
    }

    /** The same, but MPI never reads the source itself. */
    public void prepareCopy(Region source, long offsetBytes, int bytes) {
        address = transfer.stage(bytes);
        transfer.sourceMayVanish = false;
        source.copyTo(offsetBytes, address, bytes);
    }

    public void start(int bytes) {
        transfer.startFragments(address, bytes, route.fragmentBytes(bytes));
    }

    /** The same for a receiver that asks for one piece at a time. */
    public void startPieces(int bytes, int pieceBytes) {
        transfer.startFragments(address, bytes, Math.min(pieceBytes, route.fragmentBytes(bytes)));
    }

    /** Makes progress, and returns whether the payload has left. */
    public boolean isFinished() {
        boolean finished = transfer.isFinished();
        if (finished) {
            transfer.unstage();
        }
        return finished;
    }

    /** Returns whether the source's own memory may still be read. */
    public boolean close() {
        return transfer.close();
    }
}
