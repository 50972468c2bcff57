package io.jccl.internal.connection.net;

import io.jccl.internal.memory.Region;

/**
 * Sends one long payload at a time as a bare MPI message, with no header. It is zero-copy if the source has a native
 * address.
 */
public final class PayloadSender {
    private final Route route;
    private final StagedTransfer transfer;
    private long address;

    public PayloadSender(Route route) {
        this.route = route;
        this.transfer = route.sender(route.payloadTag());
    }

    /**
     * Chooses the address to send from, and stages a source that has none. That throws if the source's arena is closed,
     * so call it before the receiver is told of the payload.
     */
    public void prepare(Region source, long offsetBytes, int bytes) {
        if (source.isAddressable()) {
            address = source.address(offsetBytes);
            transfer.sourceMayVanish = source.isClosable();
        } else {
            prepareCopy(source, offsetBytes, bytes);
        }
    }

    /** Like {@link #prepare}, but always stages, so that MPI never reads the source itself. */
    public void prepareCopy(Region source, long offsetBytes, int bytes) {
        address = transfer.stage(bytes);
        transfer.sourceMayVanish = false;
        source.copyTo(offsetBytes, address, bytes);
    }

    /** Sends all but the first {@code leadBytes}, which the receiver has by other means. */
    public void start(int leadBytes, int bytes) {
        transfer.startFragments(address + leadBytes, bytes - leadBytes, route.fragmentBytes(bytes));
    }

    /** Like {@link #start}, for a receiver that posts a receive for one piece at a time. */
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
