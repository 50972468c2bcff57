package io.jccl.internal.connection.net;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import org.jspecify.annotations.Nullable;

/** A transfer together with the staging that it may be using, so that neither is let go of too early. */
public final class StagedTransfer {
    private static final long DRAIN_NANOS = 100_000_000;

    private final Transport transport;
    private final int peerOrAny;
    private final int tag;
    private final boolean receives;
    private @Nullable Transfer transfer;
    private @Nullable Staging staging;
    private boolean active;
    private boolean direct;
    private @Nullable StagedTransfer nextFragment;

    private StagedTransfer(Transport transport, int peerOrAny, int tag, boolean receives) {
        this.transport = transport;
        this.peerOrAny = peerOrAny;
        this.tag = tag;
        this.receives = receives;
    }

    public static StagedTransfer sender(Transport transport, int peer, int tag) {
        return new StagedTransfer(transport, peer, tag, false);
    }

    public static StagedTransfer receiver(Transport transport, int peerOrAny, int tag) {
        return new StagedTransfer(transport, peerOrAny, tag, true);
    }

    /** Staging of at least this size: the same as last time if that fits, and otherwise a longer copy of its start. */
    public Staging stage(int bytes, int keptBytes) {
        Staging block = staging;
        if (block == null || block.bytes() < bytes) {
            Staging longer = Staging.borrow(bytes);
            if (block != null) {
                RawMemory.copy(block.address(), longer.address(), keptBytes);
                Staging.giveBack(block);
            }
            staging = longer;
            return longer;
        }
        return block;
    }

    /** The address of staging of at least this size. */
    public long stage(int bytes) {
        return stage(bytes, 0).address();
    }

    public void unstage() {
        Staging.giveBack(staging);
        staging = null;
    }

    @OutOfLine
    public void start(long address, int bytes, boolean synchronous) {
        if (transfer == null) {
            transfer = receives ? transport.receiver(peerOrAny, tag) : transport.sender(peerOrAny, tag);
        }
        if (synchronous) {
            transfer.startSynchronous(address, bytes);
        } else {
            transfer.start(address, bytes);
        }
        active = true;
        direct = staging == null || staging.address() != address;
    }

    /** Moves the bytes as several messages of at most {@code fragmentBytes}, all in flight at once. */
    public void startFragments(long address, int bytes, int fragmentBytes) {
        start(address, Math.min(bytes, fragmentBytes), false);
        if (bytes > fragmentBytes) {
            nextFragment =
                    nextFragment == null ? new StagedTransfer(transport, peerOrAny, tag, receives) : nextFragment;
            nextFragment.startFragments(address + fragmentBytes, bytes - fragmentBytes, fragmentBytes);
        }
    }

    /** Whether it has been started, and not yet been found finished. */
    public boolean isActive() {
        return active;
    }

    /** Makes progress, and returns whether nothing is under way. */
    @OutOfLine
    public boolean isFinished() {
        active = active && !requireNonNull(transfer).test();
        return !active && (nextFragment == null || nextFragment.isFinished());
    }

    /** Cancels a receive, and waits a moment in case it was matched. Returns whether it has ended, either way. */
    public boolean withdraw() {
        if (receives) {
            for (StagedTransfer fragment = this; fragment != null; fragment = fragment.nextFragment) {
                if (fragment.active) {
                    requireNonNull(fragment.transfer).cancel();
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
    @OutOfLine
    public boolean close() {
        boolean ended = false;
        try {
            ended = withdraw();
            for (StagedTransfer fragment = this; fragment != null; fragment = fragment.nextFragment) {
                if (fragment.transfer != null) {
                    fragment.transfer.close();
                    fragment.transfer = null;
                }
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
