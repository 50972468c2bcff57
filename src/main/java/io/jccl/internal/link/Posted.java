package io.jccl.internal.link;

import io.jccl.api.JcclException;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A transfer together with the staging that it may be using, so that neither is let go of too early. */
public final class Posted {
    private static final long DRAIN_NANOS = 100_000_000;

    private final Supplier<Transfer> transfers;
    private final Transfer transfer;
    private final boolean receives;
    private @Nullable Staging staging;
    private boolean active;
    private boolean direct;
    private @Nullable Posted nextCar;

    private Posted(Supplier<Transfer> transfers, boolean receives) {
        this.transfers = transfers;
        this.transfer = transfers.get();
        this.receives = receives;
    }

    public static Posted sender(Transport transport, int peer, int tag) {
        return new Posted(() -> transport.sender(peer, tag), false);
    }

    public static Posted receiver(Transport transport, int peerOrAny, int tag) {
        return new Posted(() -> transport.receiver(peerOrAny, tag), true);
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

    /** Moves the bytes as a train of messages of at most {@code carBytes}, all in flight at once. */
    public void startTrain(long address, int bytes, int carBytes) {
        start(address, Math.min(bytes, carBytes), false);
        if (bytes > carBytes) {
            nextCar = nextCar == null ? new Posted(transfers, receives) : nextCar;
            nextCar.startTrain(address + carBytes, bytes - carBytes, carBytes);
        }
    }

    /** Makes progress, and returns whether nothing is under way. */
    public boolean isFinished() {
        active = active && !transfer.test();
        return !active && (nextCar == null || nextCar.isFinished());
    }

    /** Cancels a receive, and waits a moment in case it was matched. Returns whether it has ended, either way. */
    public boolean withdraw() {
        if (receives) {
            for (Posted car = this; car != null; car = car.nextCar) {
                if (car.active) {
                    car.transfer.cancel();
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
            for (Posted car = this; car != null; car = car.nextCar) {
                car.transfer.close();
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
        nextCar = null;
        return !ended && direct;
    }
}
