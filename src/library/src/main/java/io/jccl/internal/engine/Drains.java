package io.jccl.internal.engine;

import io.jccl.api.JcclException;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.connection.net.StagedTransfer;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.watchdog.ControlPlane;
import io.jccl.internal.watchdog.DrainRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Empties MPI of the messages that broken communicators have left, so that their memory can be freed at both ends. MPI cannot
 * take back a send, so the sender asks its receiver to take them. Any thread may use it.
 */
final class Drains {

    /** The limit on drains at once, as each needs a buffer for the longest message of its stream. */
    private static final int MAX_RECEIVING = 8;

    private record Waiting(Leftovers leftovers, long sinceNanos) {}

    private record Receiving(DrainRequest request, StagedTransfer transfer, long address) {}

    private final Transport transport;
    private final ControlPlane controlPlane;
    private final SpinLock lock = new SpinLock();
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final List<Leftovers> sending = new ArrayList<>();
    private final List<Receiving> receiving = new ArrayList<>();

    Drains(Transport transport, ControlPlane controlPlane) {
        this.transport = transport;
        this.controlPlane = controlPlane;
    }

    /** For a communicator that every rank has left. Its streams are drained only if no rank will use their tags again. */
    void add(Leftovers leftovers, boolean tagsAreRetired) {
        lock.lock();
        try {
            if (tagsAreRetired) {
                waiting.add(new Waiting(leftovers, System.nanoTime()));
            } else if (!leftovers.poll()) {
                sending.add(leftovers);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether anything moved. A drain waits a while before it begins, unless {@code withoutDelay}. */
    boolean progress(long nowNanos, boolean withoutDelay) {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            while (!waiting.isEmpty()
                    && (withoutDelay || nowNanos - waiting.getFirst().sinceNanos() > Durations.DRAIN_DELAY_NANOS)) {
                askReceivers(waiting.remove().leftovers());
            }
            boolean moved = !sending.isEmpty() && sending.removeIf(Leftovers::poll);
            while (receiving.size() < MAX_RECEIVING && !controlPlane.drainRequests.isEmpty()) {
                DrainRequest request = controlPlane.drainRequests.remove();
                StagedTransfer transfer = StagedTransfer.receiver(transport, request.sender(), request.tag());
                long address = transfer.stage(request.longestBytes());
                RawMemory.putLong(address, 0);
                receiving.add(new Receiving(request, transfer, address));
            }
            return (!receiving.isEmpty() && receiving.removeIf(Drains::receiveAll)) || moved;
        } catch (JcclException failure) {
            Log.debug("a broken communicator's messages could not be drained: " + failure.getMessage());
            return false;
        } finally {
            lock.unlock();
        }
    }

    /** Drops all drains and their MPI requests, so that MPI may be finalised. */
    void giveUp() {
        lock.lock();
        try {
            while (!waiting.isEmpty()) {
                sending.add(waiting.remove().leftovers());
            }
            while (!sending.isEmpty()) {
                sending.removeLast().giveUp();
            }
            while (!receiving.isEmpty()) {
                receiving.removeLast().transfer().close();
            }
        } finally {
            lock.unlock();
        }
    }

    private void askReceivers(Leftovers leftovers) {
        sending.add(leftovers);
        for (Leftovers.Stream stream : leftovers.drainableStreams()) {
            long endMark = ThreadLocalRandom.current().nextLong() | 1;
            StagedTransfer last = leftovers.sender(stream.peer(), stream.tag());
            RawMemory.putLong(last.stage(Long.BYTES), endMark);
            last.start(last.stage(Long.BYTES), Long.BYTES, false);
            last.close();
            controlPlane.send(
                    stream.peer(),
                    new DrainRequest(
                            transport.rank(), stream.tag(), Math.max(Long.BYTES, stream.longestBytes()), endMark));
        }
    }

    /** Returns whether the stream's last message has come. */
    private static boolean receiveAll(Receiving drain) {
        while (drain.transfer().isFinished()) {
            if (RawMemory.getLong(drain.address()) == drain.request().endMark()) {
                drain.transfer().close();
                return true;
            }
            drain.transfer().start(drain.address(), drain.request().longestBytes(), false);
        }
        return false;
    }
}
