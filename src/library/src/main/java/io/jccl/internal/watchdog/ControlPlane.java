package io.jccl.internal.watchdog;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.connection.net.StagedTransfer;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import io.jccl.internal.profile.RankProfile;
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

/** Carries the control messages of all communicators on one transport, on a tag of their own. Any thread may use it. */
public final class ControlPlane {
    public static final int TAG = 0;

    private static final int MAX_FAILURES_IN_A_ROW = 3;

    /** Serials that no communicator has. They mark messages that are addressed to the rank as a whole. */
    private static final long PROBES = 0;

    private static final long DRAINS = -2;
    private static final long PROFILES = -3;

    /** The deadlock probes that have arrived. */
    final Queue<WaitProbe> probes = new ConcurrentLinkedQueue<>();

    public final Queue<DrainRequest> drainRequests = new ConcurrentLinkedQueue<>();
    public final Queue<ByteBuffer> profileParts = new ConcurrentLinkedQueue<>();

    private final Transport transport;
    private final SpinLock lock = new SpinLock();
    private final StagedTransfer listener;
    private final long incomingAddress;
    private final ByteBuffer outgoing = ByteBuffer.allocate(ControlMessage.MAX_BYTES);

    /**
     * Made early, because the JDK initialises classes for array segments on first use, and they stay broken if the heap
     * is full then.
     */
    private final Region outgoingMemory = Region.of(MemorySegment.ofArray(outgoing.array()));

    private final Deque<StagedTransfer> inFlight = new ArrayDeque<>();
    private final Map<Long, Queue<ControlMessage>> inboxes = new ConcurrentHashMap<>();
    /**
     * Makes {@link #poll} do nothing, since a tick that began before the last communicator was freed may still call it.
     */
    private volatile boolean closed;

    private boolean listening;
    private volatile boolean sending;
    private int failuresInARow;

    /** Whether this rank keeps listening after it has closed its communicators, and so can forward reports. */
    final boolean listensAfterClose;

    private final Owner owner;

    /** What drives the control plane. It is called under the control plane's lock. */
    public interface Owner {
        /** A message could not leave at once, so {@link #poll} must be called until it has. */
        void onSending();

        /** A message has come for the communicator with this serial. */
        void onMail(long serial);
    }

    public ControlPlane(Transport transport, boolean listensAfterClose, Owner owner) {
        this.transport = transport;
        this.listensAfterClose = listensAfterClose;
        this.owner = owner;
        this.listener = StagedTransfer.receiver(transport, Transport.ANY_PEER, TAG);
        this.incomingAddress = listener.stage(ControlMessage.MAX_BYTES);
    }

    /**
     * Returns a communicator's inbox. It is opened before the communicator exists, as a faster peer may already be
     * sending its goodbye.
     */
    public Queue<ControlMessage> openInbox(long serial) {
        inboxes.putIfAbsent(serial, new ConcurrentLinkedQueue<>());
        return requireNonNull(inboxes.get(serial));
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

    /** Sends rank 0 a part of this rank's profile. */
    public void sendProfilePart(Consumer<ByteBuffer> writer) {
        send(0, PROFILES, writer);
    }

    private void send(int rank, long serial, Consumer<ByteBuffer> writer) {
        lock.lock();
        try {
            // A zero first word means that the receive buffer is empty,
            // and a serial may be zero, so its complement is sent.
            writer.accept(outgoing.clear().putLong(~serial));
            StagedTransfer sender = StagedTransfer.sender(transport, rank, TAG);
            long address = sender.stage(outgoing.position());
            outgoingMemory.copyTo(0, address, outgoing.position());
            while (!tryStart(sender, address, outgoing.position())) {
                // tryStart throws after a few failures in a row.
            }
            inFlight.add(sender);
            reapSent();
        } finally {
            lock.unlock();
        }
    }

    /** Moves the control messages that have arrived to their inboxes, and makes progress on those being sent. */
    public void poll() {
        lock.lock();
        try {
            reapSent();
            while (!closed) {
                if (!listening) {
                    RawMemory.putLong(incomingAddress, 0);
                    listening = tryStart(listener, incomingAddress, ControlMessage.MAX_BYTES);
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

    /**
     * Ends all of the control plane's MPI requests, so that MPI can be finalized. A later {@link #poll} listens again.
     */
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

    /** Decodes the received message. If the heap is full, the message stays in the receive buffer for the next try. */
    private void deliver() {
        if (RawMemory.getLong(incomingAddress) != 0) {
            ByteBuffer bytes = RawMemory.ALL
                    .asSlice(incomingAddress, ControlMessage.MAX_BYTES)
                    .asByteBuffer();
            long serial = ~bytes.getLong();
            Queue<ControlMessage> inbox = inboxes.get(serial);
            if (serial == PROBES) {
                probes.add(WaitProbe.readFrom(bytes));
            } else if (serial == DRAINS) {
                drainRequests.add(DrainRequest.readFrom(bytes));
            } else if (serial == PROFILES) {
                profileParts.add(ByteBuffer.allocate(RankProfile.MAX_PART_BYTES)
                        .put(bytes.limit(RankProfile.MAX_PART_BYTES))
                        .flip());
            } else if (inbox != null) {
                inbox.add(ControlMessage.readFrom(bytes));
                owner.onMail(serial);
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

    /**
     * Allows an MPI call that failed a few retries, since without control messages ranks could not learn of failures or
     * exit.
     */
    private boolean tolerate(JcclException failure) {
        if (++failuresInARow > MAX_FAILURES_IN_A_ROW) {
            throw failure;
        }
        Log.warnOnce("control", "a control message is tried again, after this: " + failure.getMessage());
        return false;
    }

    private void reapSent() {
        // A slow peer can leave thousands of sends in flight. So the scan stops at the first unfinished one, and moves
        // it to the back to give the others a turn.
        while (!inFlight.isEmpty() && isFinished(inFlight.getFirst())) {
            inFlight.remove().close();
        }
        if (inFlight.size() > 1) {
            inFlight.add(inFlight.remove());
        }
        if (sending == inFlight.isEmpty()) {
            sending = !inFlight.isEmpty();
            if (sending) {
                owner.onSending();
            }
        }
    }
}
