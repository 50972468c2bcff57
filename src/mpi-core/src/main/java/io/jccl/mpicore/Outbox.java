package io.jccl.mpicore;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Holds copies of messages whose sends must complete before they are received: buffered sends, and standard sends that
 * the dialect's own MPI would send eagerly. Its capacity is the size of the attached buffer plus a reserve.
 */
public final class Outbox {
    /** jccl sends up to this much without waiting for the receiver. */
    static final long JCCL_EAGER_BYTES = 32_000;

    /** What a pending message counts for beyond its data. */
    public static final int OVERHEAD_BYTES = 128;

    private static final long RESERVE_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

    /**
     * How long a send waits for room before it is refused. A sender learns only after a delay that an earlier message
     * was received.
     */
    private static final long PATIENCE_NANOS = 1_000_000_000;

    /**
     * How long a standard send waits for its receiver. A pending message makes progress only through its sender, so
     * returning at once would delay a receiver that is ready.
     */
    private static final Duration LINGER = Duration.ofNanos(200_000);

    private static final int MAX_SPARE_BLOCKS = 16;

    private record Entry(CommBacking comm, Request send, Copy copy, int attachment) {}

    /**
     * A short copy is on the heap. A medium one uses a pooled {@code block}. A long one has its own {@code arena}, so
     * that it can be freed promptly.
     */
    private record Copy(
            Span span, @Nullable Arena arena, @Nullable Span block) {}

    private static final Deque<Span> SPARE_BLOCKS = new ArrayDeque<>();

    private static final Deque<Entry> PENDING = new ArrayDeque<>();
    private static long heldBytes;
    private static long attachedBytes;

    /** Standard sends up to this length are copied, as some programs would deadlock if they waited. */
    private static long eagerBytes;

    /** Counts the buffers that have been detached. */
    private static int attachment;

    private Outbox() {}

    static void setEagerBytes(long bytes) {
        eagerBytes = bytes;
    }

    /** The attached buffer itself is never written, so only its size matters. */
    public static synchronized void attach(long bytes) {
        attachedBytes = bytes;
    }

    public static synchronized void detach() {
        attachedBytes = 0;
        attachment++;
    }

    /**
     * Starts sending memory that nobody will change, and never waits. Returns whether there was room for it; if not, the caller
     * should wait for the receiver before it sends more.
     */
    public static boolean post(CommBacking comm, Span data, int peer, int tag) {
        long bytes = Translation.bytesIn(data);
        Request send = comm.communicator().async().send(data, peer, tag);
        if (bytes <= eagerBytes && reserve(bytes, 2)) {
            add(comm, send, new Copy(data, null, null));
            return true;
        }
        // Or jccl would keep the request until it is awaited.
        send.await(Duration.ZERO);
        return false;
    }

    /** Whether this send must be copied, by {@link #send}. */
    static boolean takes(Span data, int peer, SendMode mode) {
        long bytes = Translation.bytesIn(data);
        return peer != Communicator.NO_RANK
                && (mode == SendMode.BUFFERED
                        || (bytes > JCCL_EAGER_BYTES && bytes <= eagerBytes && mode != SendMode.SYNCHRONOUS));
    }

    /** Returns false for a short message that finds no room. The caller then sends it as a standard one, which may wait. */
    static boolean send(Translation call, Span data, int peer, int tag, SendMode mode) {
        long bytes = Translation.bytesIn(data);
        if (bytes > eagerBytes) {
            awaitRoom(bytes);
        } else if (!reserve(bytes, 2)) {
            return false;
        }
        Copy copy = null;
        Request send;
        try {
            copy = roomFor(data);
            data.copyTo(copy.span);
            send = call.comm.communicator().async().send(copy.span, peer, tag);
        } catch (RuntimeException | Error failure) {
            giveBack(bytes, copy);
            throw failure;
        }
        add(call.comm, send, copy);
        if (mode != SendMode.BUFFERED) {
            call.afterwards(() -> send.await(LINGER));
        }
        return true;
    }

    /** For a communicator that is about to close. Returns whether any of its messages has not been received. */
    static synchronized boolean hasUnreceived(CommBacking comm) {
        PENDING.removeIf(entry -> entry.comm.equals(comm) && reclaim(entry));
        return PENDING.stream().anyMatch(entry -> entry.comm.equals(comm));
    }

    @SuppressWarnings("MustBeClosedChecker") // giveBack closes the arena.
    private static Copy roomFor(Span data) {
        long bytes = Translation.bytesIn(data);
        if (bytes <= JCCL_EAGER_BYTES) {
            return new Copy(Translation.scratchLike(data), null, null);
        } else if (bytes <= eagerBytes) {
            Span block = takeBlock();
            return new Copy(block.slice(0, bytes).as(data.type()), null, block);
        }
        Arena arena = Arena.ofShared();
        return new Copy(Span.of(arena.allocate(bytes, Long.BYTES), data.type()), arena, null);
    }

    private static synchronized Span takeBlock() {
        return SPARE_BLOCKS.isEmpty()
                ? Span.of(Arena.ofAuto().allocate(eagerBytes, Long.BYTES), DataType.UINT8)
                : SPARE_BLOCKS.pop();
    }

    private static synchronized void add(CommBacking comm, Request send, Copy copy) {
        PENDING.add(new Entry(comm, send, copy, attachment));
    }

    private static void awaitRoom(long bytes) {
        long startNanos = System.nanoTime();
        for (int tests = 2; !reserve(bytes, tests); tests = Integer.MAX_VALUE) {
            refuseIfHopeless(bytes, System.nanoTime() - startNanos > PATIENCE_NANOS);
            LockSupport.parkNanos(10_000);
        }
    }

    /** MPI's detach waits for its messages. Here they are waited for only when their room is needed. */
    private static synchronized void refuseIfHopeless(long bytes, boolean overdue) {
        if (bytes > roomBytes()
                || (overdue && !fits(bytes) && PENDING.stream().allMatch(entry -> entry.attachment == attachment))) {
            throw new Fault(
                    ErrorClass.BUFFER,
                    "a buffered send of " + bytes + " bytes finds no room: the attached buffer has "
                            + attachedBytes + " bytes, and " + heldBytes
                            + " are waiting to be received; attach a larger one, or receive sooner");
        }
    }

    /** Reserves room if there is any, after testing up to {@code tests} pending sends in case they have finished. */
    private static synchronized boolean reserve(long bytes, int tests) {
        for (int left = Math.min(tests, PENDING.size()); left > 0; left--) {
            Entry entry = PENDING.remove();
            if (!reclaim(entry)) {
                PENDING.add(entry);
            }
        }
        boolean fits = fits(bytes);
        heldBytes += fits ? bytes : 0;
        return fits;
    }

    private static boolean fits(long bytes) {
        return heldBytes + bytes + PENDING.size() * (long) OVERHEAD_BYTES <= roomBytes();
    }

    private static long roomBytes() {
        return RESERVE_BYTES + attachedBytes;
    }

    /** Frees its copy if its send has ended, and returns whether it has. */
    private static boolean reclaim(Entry entry) {
        try {
            if (!entry.send.test()) {
                return false;
            }
        } catch (JcclException failure) {
            // Closing fails the sends that nobody has received, and their receivers warn of that.
            if (Session.OPEN.containsKey(entry.comm.handle)) {
                LateFailures.keepUnlessReported(entry.comm, failure);
            }
        }
        giveBack(Translation.bytesIn(entry.copy.span), entry.copy);
        return true;
    }

    private static synchronized void giveBack(long bytes, @Nullable Copy copy) {
        heldBytes -= bytes;
        if (copy != null && copy.arena != null) {
            copy.arena.close();
        } else if (copy != null && copy.block != null && SPARE_BLOCKS.size() < MAX_SPARE_BLOCKS) {
            SPARE_BLOCKS.push(copy.block);
        }
    }
}
