package io.jccl.internal.watchdog;

import io.jccl.api.JcclException;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.connection.net.StagedTransfer;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import io.jccl.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Carries the control messages of all communicators on one transport, on a tag of their own. Any thread may use it. */
public final class ControlPlane {
    public static final int TAG = 0;

    private static final int MAX_FAILURES_IN_A_ROW = 3;

    /** No communicator has these serials. */
    private static final long PROBES = 0;

    private static final long DRAINS = -2;

    /** Those that have come for this rank as a whole. */
    final Queue<WaitProbe> probes = new ConcurrentLinkedQueue<>();

    public final Queue<DrainRequest> drainRequests = new ConcurrentLinkedQueue<>();

    private final Transport transport;
    private final SpinLock lock = new SpinLock();
    private final StagedTransfer listener;
    private final long slot;
    private final ByteBuffer outgoing = ByteBuffer.allocate(ControlMessage.MAX_BYTES);

    /** The JDK's copy from an array sets up classes on first use. If the heap is full then, they stay broken for good. */
    private final Region outgoingMemory = Region.of(MemorySegment.ofArray(outgoing.array()));

    private final Deque<StagedTransfer> inFlight = new ArrayDeque<>();
    private final Map<Long, Queue<ControlMessage>> inboxes = new ConcurrentHashMap<>();
    /** A tick that began before the last communicator was freed may still come by. */
    private volatile boolean closed;

    private boolean listening;
    private volatile boolean sending;
    private int failuresInARow;

    /** Whether this rank goes on listening after it has closed its communicators, and so can pass news on. */
    final boolean staysInTouch;

    private final Runnable onSending;
    private final LongConsumer onMail;

    /** {@code onSending} is told when a message cannot leave at once, and {@code onMail} the serial of an inbox that gets one. */
    public ControlPlane(Transport transport, boolean staysInTouch, Runnable onSending, LongConsumer onMail) {
        this.onMail = onMail;
        this.staysInTouch = staysInTouch;
        this.onSending = onSending;
        this.transport = transport;
        this.listener = StagedTransfer.receiver(transport, Transport.ANY_PEER, TAG);
        this.slot = listener.stage(ControlMessage.MAX_BYTES);
    }

    /** Opens the inbox of a communicator that may not exist yet: a faster peer can have closed it already. */
    public Queue<ControlMessage> openInbox(long serial) {
        return inboxes.computeIfAbsent(serial, _ -> new ConcurrentLinkedQueue<>());
    }

    public void closeInbox(long serial) {
        inboxes.remove(serial);
    }

    /** Whether a control message has yet to leave. */
    public boolean isSending() {
        return sending;
    }

    void send(Address to, ControlMessage message) {
        send(to.rank(), to.serial(), message::writeTo);
    }

    void send(int rank, WaitProbe probe) {
        send(rank, PROBES, probe::writeTo);
    }

    public void send(int rank, DrainRequest request) {
        send(rank, DRAINS, request::writeTo);
    }

    @OutOfLine
    private void send(int rank, long serial, Consumer<ByteBuffer> writer) {
        lock.lock();
        try {
            // Zero marks an empty slot, so the serial goes as its complement.
            writer.accept(outgoing.clear().putLong(~serial));
            StagedTransfer sender = StagedTransfer.sender(transport, rank, TAG);
            long address = sender.stage(outgoing.position());
            outgoingMemory.copyTo(0, address, outgoing.position());
            while (!tryStart(sender, address, outgoing.position())) {
                Thread.onSpinWait();
            }
            inFlight.add(sender);
            reapSent();
        } finally {
            lock.unlock();
        }
    }

    /** Moves the control messages that have come to their inboxes, and pushes on those that are leaving. */
    @OutOfLine
    public void poll() {
        lock.lock();
        try {
            reapSent();
            while (!closed) {
                if (!listening) {
                    RawMemory.putLong(slot, 0);
                    listening = tryStart(listener, slot, ControlMessage.MAX_BYTES);
                }
                if (!listening || !isFinished(listener)) {
                    return;
                }
                deliver();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Leaves MPI with no request of ours, so that it may be ended. A later {@link #poll} listens again. */
    public void pause() {
        lock.lock();
        try {
            inFlight.forEach(StagedTransfer::close);
            inFlight.clear();
            sending = false;
            if (listening && listener.withdraw()) {
                deliver();
            }
        } catch (JcclException failure) {
            Log.warn("MPI would not end the receive for control messages: " + failure.getMessage());
        } finally {
            lock.unlock();
        }
    }

    public void close() {
        closed = true;
        pause();
        listener.close();
    }

    /** If the heap is full, the message stays in the slot for the next try. */
    @OutOfLine
    private void deliver() {
        if (RawMemory.getLong(slot) != 0) {
            ByteBuffer bytes =
                    RawMemory.ALL.asSlice(slot, ControlMessage.MAX_BYTES).asByteBuffer();
            long serial = ~bytes.getLong();
            Queue<ControlMessage> inbox = inboxes.get(serial);
            if (serial == PROBES) {
                probes.add(WaitProbe.readFrom(bytes));
            } else if (serial == DRAINS) {
                drainRequests.add(DrainRequest.readFrom(bytes));
            } else if (inbox != null) {
                inbox.add(ControlMessage.readFrom(bytes));
                onMail.accept(serial);
            }
        }
        listening = false;
    }

    private boolean tryStart(StagedTransfer transfer, long address, int bytes) {
        try {
            transfer.start(address, bytes, false);
            failuresInARow = 0;
            return true;
        } catch (JcclException failure) {
            return tolerate(failure);
        }
    }

    private boolean isFinished(StagedTransfer transfer) {
        try {
            boolean finished = transfer.isFinished();
            failuresInARow = 0;
            return finished;
        } catch (JcclException failure) {
            return tolerate(failure);
        }
    }

    /** Control messages are how ranks learn of failures and get to exit, so a call of MPI's that fails is tried again. */
    private boolean tolerate(JcclException failure) {
        if (++failuresInARow > MAX_FAILURES_IN_A_ROW) {
            throw failure;
        }
        Log.warnOnce("control", "a control message is tried again, after this: " + failure.getMessage());
        return false;
    }

    private void reapSent() {
        // A late peer may leave thousands in flight, so a look stops at the first that has not left, which goes to the
        // back.
        while (!inFlight.isEmpty() && isFinished(inFlight.getFirst())) {
            inFlight.remove().close();
        }
        if (inFlight.size() > 1) {
            inFlight.add(inFlight.remove());
        }
        if (sending == inFlight.isEmpty()) {
            sending = !inFlight.isEmpty();
            if (sending) {
                onSending.run();
            }
        }
    }
}
