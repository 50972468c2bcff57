package io.jccl.internal.watch;

import io.jccl.internal.link.Address;
import io.jccl.internal.link.Posted;
import io.jccl.internal.memory.Native;
import io.jccl.internal.proxy.Gate;
import io.jccl.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Carries the notices of all communicators on one transport, on a tag of their own. Any thread may use it. */
public final class NoticeBoard {
    public static final int TAG = 0;

    private final Transport transport;
    private final Gate gate = new Gate();
    private final Posted listener;
    private final long slot;
    private final ByteBuffer outgoing = ByteBuffer.allocate(Notice.MOST_BYTES);
    private final List<Posted> inFlight = new ArrayList<>();
    private final Map<Long, Queue<Notice>> inboxes = new ConcurrentHashMap<>();
    /** A tick that began before the last communicator was freed may still come by. */
    private volatile boolean closed;

    private boolean listening;
    private volatile boolean sending;

    public NoticeBoard(Transport transport) {
        this.transport = transport;
        this.listener = Posted.receiver(transport, Transport.ANY_PEER, TAG);
        this.slot = listener.stage(Notice.MOST_BYTES);
    }

    /** Opens the inbox of a communicator that may not exist yet: a faster peer can have closed it already. */
    public Queue<Notice> openInbox(long serial) {
        return inboxes.computeIfAbsent(serial, _ -> new ConcurrentLinkedQueue<>());
    }

    public void closeInbox(long serial) {
        inboxes.remove(serial);
    }

    /** Whether a notice has yet to leave. */
    public boolean isSending() {
        return sending;
    }

    void send(Address to, Notice notice) {
        gate.lock();
        try {
            // Zero marks an empty slot, so the serial goes as its complement.
            notice.writeTo(outgoing.clear().putLong(~to.serial()));
            Posted sender = Posted.sender(transport, to.rank(), TAG);
            long address = sender.stage(outgoing.position());
            MemorySegment.copy(outgoing.array(), 0, Native.ALL, ValueLayout.JAVA_BYTE, address, outgoing.position());
            sender.start(address, outgoing.position(), false);
            inFlight.add(sender);
            reapSent();
        } finally {
            gate.unlock();
        }
    }

    /** Moves the notices that have come to their inboxes, and pushes on those that are leaving. */
    public void poll() {
        gate.lock();
        try {
            reapSent();
            while (!closed) {
                if (!listening) {
                    Native.putLong(slot, 0);
                    listener.start(slot, Notice.MOST_BYTES, false);
                    listening = true;
                }
                if (!listener.isFinished()) {
                    return;
                }
                deliver();
            }
        } finally {
            gate.unlock();
        }
    }

    /** Leaves MPI with no request of ours, so that it may be ended. A later {@link #poll} listens again. */
    public void pause() {
        gate.lock();
        try {
            inFlight.forEach(Posted::close);
            inFlight.clear();
            sending = false;
            if (listening && listener.withdraw()) {
                deliver();
            }
        } finally {
            gate.unlock();
        }
    }

    public void close() {
        closed = true;
        pause();
        listener.close();
    }

    private void deliver() {
        listening = false;
        if (Native.getLong(slot) != 0) {
            ByteBuffer bytes = Native.ALL.asSlice(slot, Notice.MOST_BYTES).asByteBuffer();
            Queue<Notice> inbox = inboxes.get(~bytes.getLong());
            if (inbox != null) {
                inbox.add(Notice.readFrom(bytes));
            }
        }
    }

    private void reapSent() {
        for (int i = inFlight.size() - 1; i >= 0; i--) {
            if (inFlight.get(i).isFinished()) {
                inFlight.remove(i).close();
            }
        }
        if (sending == inFlight.isEmpty()) {
            sending = !inFlight.isEmpty();
        }
    }
}
