package io.jccl.internal.connection.net;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import org.jspecify.annotations.Nullable;

/** A transfer together with the staging that it may be using, so that the staging is never freed while MPI has it. */
public final class StagedTransfer {

    private final Transport transport;
    private final @Nullable Leftovers leftovers;
    private final int peerOrAny;
    private final int tag;
    private final boolean receives;
    private @Nullable Transfer transfer;
    private @Nullable Staging staging;
    private boolean active;
    private boolean direct;
    private int longestBytes;

    /** Whether the source is in an arena that the program may close as soon as the call has failed. */
    boolean sourceMayVanish;

    private @Nullable StagedTransfer nextFragment;

    StagedTransfer(Transport transport, @Nullable Leftovers leftovers, int peerOrAny, int tag, boolean receives) {
        this.leftovers = leftovers;
        this.transport = transport;
        this.peerOrAny = peerOrAny;
        this.tag = tag;
        this.receives = receives;
    }

    /** A sender that belongs to no communicator. If it is closed unfinished, its staging is never freed. */
    public static StagedTransfer sender(Transport transport, int peer, int tag) {
        return new StagedTransfer(transport, null, peer, tag, false);
    }

    public static StagedTransfer receiver(Transport transport, int peerOrAny, int tag) {
        return new StagedTransfer(transport, null, peerOrAny, tag, true);
    }

    /**
     * Returns staging of at least this size. If the current block is too small, its first {@code keptBytes} are copied
     * to a new one.
     */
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

    void unstageIfOver(int keptBytes) {
        if (staging != null && staging.bytes() > keptBytes) {
            unstage();
        }
    }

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
        longestBytes = Math.max(longestBytes, bytes);
        direct = staging == null || address < staging.address() || address >= staging.address() + staging.bytes();
    }

    /** Moves the bytes as several messages of at most {@code fragmentBytes}, all in flight at once. */
    public void startFragments(long address, int bytes, int fragmentBytes) {
        start(address, Math.min(bytes, fragmentBytes), false);
        if (bytes > fragmentBytes) {
            nextFragment = nextFragment == null
                    ? new StagedTransfer(transport, leftovers, peerOrAny, tag, receives)
                    : nextFragment;
            nextFragment.startFragments(address + fragmentBytes, bytes - fragmentBytes, fragmentBytes);
        }
    }

    /** Makes progress, and returns whether nothing is under way. */
    public boolean isFinished() {
        active = active && !requireNonNull(transfer).test();
        return !active && (nextFragment == null || nextFragment.isFinished());
    }

    /**
     * Cancels a receive, and waits briefly in case MPI had already matched it. Returns whether the transfer has ended.
     */
    public boolean withdraw() {
        if (receives || transport.takesBackSends()) {
            for (StagedTransfer fragment = this; fragment != null; fragment = fragment.nextFragment) {
                if (fragment.active) {
                    requireNonNull(fragment.transfer).cancel();
                }
            }
            long start = System.nanoTime();
            boolean interrupted = false;
            while (!isFinished() && System.nanoTime() - start < Durations.CANCEL_NANOS) {
                interrupted |= IdleStrategy.OWN_CORE.idle(System.nanoTime() - start);
            }
            Threads.restoreInterrupt(interrupted);
        }
        return isFinished();
    }

    /**
     * Ends the transfer if it can, and returns whether MPI may still touch the user's memory. Open MPI cannot cancel a
     * send.
     */
    public boolean close() {
        boolean ended = false;
        try {
            ended = withdraw();
        } catch (JcclException failure) {
            Log.debug("a transfer could not be withdrawn: " + failure.getMessage());
        }
        if (leftovers != null && !receives && longestBytes > 0) {
            leftovers.noteSent(peerOrAny, tag, longestBytes);
        }
        for (StagedTransfer fragment = this; fragment != null; fragment = fragment.nextFragment) {
            Transfer handle = fragment.transfer;
            fragment.transfer = null;
            if (handle != null && fragment.active && leftovers != null && !sourceMayVanish) {
                leftovers.adopt(handle, receives && direct);
            } else if (handle != null) {
                Leftovers.free(handle);
            }
        }
        if (ended) {
            unstage();
        } else if (leftovers == null) {
            Staging.keepForever(staging);
        } else if (sourceMayVanish) {
            leftovers.neverDrain(peerOrAny, tag);
        } else {
            leftovers.keep(staging);
        }
        staging = null;
        active = false;
        nextFragment = null;
        return !ended && direct;
    }
}
