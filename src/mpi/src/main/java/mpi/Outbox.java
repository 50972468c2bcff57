package mpi;

import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The copies of messages whose sends end before they are received: buffered ones, and standard ones that Open MPI would send
 * eagerly. It holds as much as the attached buffer does, and a reserve.
 */
final class Outbox {
    /** jccl sends up to this much without waiting for the receiver. */
    static final long JCCL_EAGER_BYTES = 32_000;

    /** Open MPI does so up to this much over TCP, and programs count on it. */
    private static final long MPI_EAGER_BYTES = 64 << 10;

    private static final long RESERVE_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

    /** A message that has been received may take a moment to be known as that, so a full outbox is refused only after so long. */
    private static final long PATIENCE_NANOS = 1_000_000_000;

    /** Only its sender moves a pending message on, so a standard send gives a receiver that is ready this long to take it. */
    private static final Duration LINGER = Duration.ofNanos(200_000);

    private static final int MAX_SPARE_BLOCKS = 16;

    private record Entry(CommState comm, io.jccl.api.Request send, Copy copy, int attachment) {}

    /** A short copy is on the heap, and a long one in an arena that frees it at once. The others take turns at spare blocks. */
    private record Copy(
            Span span, @Nullable Arena arena, @Nullable Span block) {}

    private static final Deque<Span> SPARE_BLOCKS = new ArrayDeque<>();

    private static final Deque<Entry> PENDING = new ArrayDeque<>();
    private static long heldBytes;
    private static byte @Nullable [] attached;

    /** Counts the buffers that have been detached. */
    private static int attachment;

    private Outbox() {}

    static synchronized void attach(byte[] buffer) {
        Fault.unless(attached == null, MPI.ERR_BUFFER, "a buffer is attached already; detach it first");
        attached = buffer;
    }

    static synchronized byte[] detach() {
        byte[] buffer = Fault.present(attached, MPI.ERR_BUFFER, "the attached buffer");
        attached = null;
        attachment++;
        return buffer;
    }

    /** Whether such a send is for {@link #send}. */
    static boolean takes(Span data, int peer, SendMode mode) {
        long bytes = Call.bytesIn(data);
        return peer != MPI.PROC_NULL
                && (mode == SendMode.BUFFERED
                        || (bytes > JCCL_EAGER_BYTES && bytes <= MPI_EAGER_BYTES && mode != SendMode.SYNCHRONOUS));
    }

    /** Returns false for a short message that finds no room. The caller then sends it as a standard one, which may wait. */
    static boolean send(Call call, Span data, int peer, int tag, SendMode mode) {
        long bytes = Call.bytesIn(data);
        if (bytes > MPI_EAGER_BYTES) {
            awaitRoom(bytes);
        } else if (!reserve(bytes, 2)) {
            return false;
        }
        Copy copy = null;
        io.jccl.api.Request send;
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
    static synchronized boolean hasUnreceived(CommState comm) {
        PENDING.removeIf(entry -> entry.comm.equals(comm) && reclaim(entry));
        return PENDING.stream().anyMatch(entry -> entry.comm.equals(comm));
    }

    @SuppressWarnings("MustBeClosedChecker") // giveBack closes the arena.
    private static Copy roomFor(Span data) {
        long bytes = Call.bytesIn(data);
        if (bytes <= JCCL_EAGER_BYTES) {
            return new Copy(Call.scratchLike(data), null, null);
        } else if (bytes <= MPI_EAGER_BYTES) {
            Span block = takeBlock();
            return new Copy(block.slice(0, bytes).as(data.type()), null, block);
        }
        Arena arena = Arena.ofShared();
        return new Copy(Span.of(arena.allocate(bytes, Long.BYTES), data.type()), arena, null);
    }

    private static synchronized Span takeBlock() {
        return SPARE_BLOCKS.isEmpty()
                ? Span.of(Arena.ofAuto().allocate(MPI_EAGER_BYTES, Long.BYTES), DataType.UINT8)
                : SPARE_BLOCKS.pop();
    }

    private static synchronized void add(CommState comm, io.jccl.api.Request send, Copy copy) {
        PENDING.add(new Entry(comm, send, copy, attachment));
    }

    private static void awaitRoom(long bytes) {
        long startNanos = System.nanoTime();
        for (int tests = 2; !reserve(bytes, tests); tests = Integer.MAX_VALUE) {
            refuseIfHopeless(bytes, System.nanoTime() - startNanos > PATIENCE_NANOS);
            LockSupport.parkNanos(10_000);
        }
    }

    /** MPI's detachBuffer waits for its messages. Here they are waited for only when their room is needed. */
    private static synchronized void refuseIfHopeless(long bytes, boolean overdue) {
        if (bytes > roomBytes()
                || (overdue && !fits(bytes) && PENDING.stream().allMatch(entry -> entry.attachment == attachment))) {
            throw new Fault(
                    MPI.ERR_BUFFER,
                    "a buffered send of " + bytes + " bytes finds no room: the attached buffer has "
                            + (attached == null ? 0 : attached.length) + " bytes, and " + heldBytes
                            + " are waiting to be received; attach a larger one with MPI.attachBuffer, or receive sooner");
        }
    }

    /** First tests so many of the pending sends, in turn. */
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
        return heldBytes + bytes + PENDING.size() * (long) MPI.BSEND_OVERHEAD <= roomBytes();
    }

    private static long roomBytes() {
        return RESERVE_BYTES + (attached == null ? 0 : attached.length);
    }

    /** Frees its copy if its send has ended, and returns whether it has. */
    private static boolean reclaim(Entry entry) {
        try {
            if (!entry.send.test()) {
                return false;
            }
        } catch (JcclException failure) {
            // Closing fails the sends that nobody has received, and their receivers warn of that.
            if (Environment.OPEN.containsKey(entry.comm.handle)) {
                Errors.keepUnlessReported(entry.comm, failure);
            }
        }
        giveBack(Call.bytesIn(entry.copy.span), entry.copy);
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
