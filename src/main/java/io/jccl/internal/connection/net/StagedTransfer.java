package io.jccl.internal.connection.net;

import io.jccl.api.JcclException;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A transfer together with the staging that it may be using, so that neither is let go of too early. */
public final class StagedTransfer {
    private static final long DRAIN_NANOS = 100_000_000;

    private final Supplier<Transfer> transfers;
    private final Transfer transfer;
    private final boolean receives;
    private @Nullable Staging staging;
    private boolean active;
    private boolean direct;
    private @Nullable StagedTransfer nextFragment;

    private StagedTransfer(Supplier<Transfer> transfers, boolean receives) {
        this.transfers = transfers;
        this.transfer = transfers.get();
        this.receives = receives;
    }

    public static StagedTransfer sender(Transport transport, int peer, int tag) {
        return new StagedTransfer(() -> transport.sender(peer, tag), false);
    }

    public static StagedTransfer receiver(Transport transport, int peerOrAny, int tag) {
        return new StagedTransfer(() -> transport.receiver(peerOrAny, tag), true);
    }

    /** The address of staging of at least this size, the same as last time if that fits. */
    public long stage(int bytes) {
        Staging block = staging;
        if (block == null || block.bytes() < bytes) {
            block = Staging.atLeast(block, bytes);
            staging = block;
        }
        return block.address();
    }

    public void unstage() {
        Staging.giveBack(staging);
        staging = null;
    }

    public void start(long address, int bytes, boolean synchronous) {
        if (synchronous) {
            transfer.startSynchronous(address, bytes);
        } else {
            transfer.start(address, bytes);
        }
        active = true;
        direct = staging == null || staging.address() != address;
    }

    /** Moves the bytes as a train of messages of at most {@code fragmentBytes}, all in flight at once. */
    public void startFragments(long address, int bytes, int fragmentBytes) {
        start(address, Math.min(bytes, fragmentBytes), false);
        if (bytes > fragmentBytes) {
            nextFragment = nextFragment == null ? new StagedTransfer(transfers, receives) : nextFragment;
            nextFragment.startFragments(address + fragmentBytes, bytes - fragmentBytes, fragmentBytes);
        }
    }

    /** Makes progress, and returns whether nothing is under way. */
    public boolean isFinished() {
        active = active && !transfer.test();
        return !active && (nextFragment == null || nextFragment.isFinished());
    }

    /** Cancels a receive, and waits a moment in case it was matched. Returns whether it has ended, either way. */
    public boolean withdraw() {
        if (receives) {
            for (StagedTransfer fragment = this; fragment != null; fragment = fragment.nextFragment) {
                if (fragment.active) {
                    fragment.transfer.cancel();
                }
            }
            long start = System.nanoTime();
            while (!isFinished() && System.nanoTime() - start < DRAIN_NANOS) {
                Thread.onSpinWait();
            }
        }
        return isFinished();
    }

    /** Returns whether memory that is not ours may still be touched. Open MPI cannot take back a send. */
    public boolean close() {
        boolean ended = false;
        try {
            ended = withdraw();
            for (StagedTransfer fragment = this; fragment != null; fragment = fragment.nextFragment) {
                fragment.transfer.close();
            }
        } catch (JcclException failure) {
            Log.debug("a transfer could not be closed: " + failure.getMessage());
        }
        if (ended) {
            unstage();
        } else {
            Staging.keepForever(staging);
            staging = null;
        }
        active = false;
        nextFragment = null;
        return !ended && direct;
    }
}
