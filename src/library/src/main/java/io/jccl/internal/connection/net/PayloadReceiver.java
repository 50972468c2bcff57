package io.jccl.internal.connection.net;

import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.memory.RawMemory;

/**
 * Receives what a {@link PayloadSender} sends. It posts a receive only once the length is known, so no receive is too
 * short.
 */
public final class PayloadReceiver {
    private final Route route;
    private final StagedTransfer transfer;
    private boolean started;
    private long address;

    public PayloadReceiver(Route route) {
        this.route = route;
        this.transfer = route.receiver(route.payloadTag());
    }

    /** Returns whether the payload has come. The arguments are those of {@link RecvConnection#poll}. */
    public boolean poll(int bytes, long directAddress) {
        if (!started) {
            start(bytes, directAddress, 0, 0);
        }
        return transfer.isFinished();
    }

    /** Starts on a payload whose first {@code leadBytes} have already come, and lie at {@code leadAddress}. */
    void start(int bytes, long directAddress, long leadAddress, int leadBytes) {
        address = directAddress == RecvConnection.NOWHERE ? transfer.stage(bytes) : directAddress;
        if (leadBytes > 0) {
            RawMemory.copy(leadAddress, address, leadBytes);
        }
        transfer.startFragments(address + leadBytes, bytes - leadBytes, route.fragmentBytes(bytes));
        started = true;
    }

    public long address() {
        return address;
    }

    public void release() {
        transfer.unstage();
        started = false;
    }

    /** Returns whether a direct address may still be written. */
    public boolean close() {
        return transfer.close();
    }
}
