package io.jccl.internal.connection.net;

import io.jccl.api.JcclException;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The transfers that MPI still has when a communicator ends in trouble: sends that nobody will receive, and receives
 * that were matched before they could be cancelled. Their memory is held here until MPI has finished with it. Any
 * thread may use this class.
 */
public final class Leftovers {
    /** The messages that this rank has sent to one peer with one tag. */
    public record Stream(int peer, int tag, int longestBytes) {}

    private static final int NEVER_DRAINED = -1;

    private final Transport transport;
    private final Map<Long, Integer> longestBytesByStream = new HashMap<>();
    private final List<Transfer> unfinished = new ArrayList<>();
    private final List<Object> memory = new ArrayList<>();
    private boolean endangersUserMemory;
    private boolean keptForever;

    public Leftovers(Transport transport) {
        this.transport = transport;
    }

    boolean copiesOnce() {
        return transport.copiesOnce();
    }

    public StagedTransfer sender(int peer, int tag) {
        return new StagedTransfer(transport, this, peer, tag, false);
    }

    public StagedTransfer receiver(int peerOrAny, int tag) {
        return new StagedTransfer(transport, this, peerOrAny, tag, true);
    }

    /** Keeps staging from being reused, or the user's memory from being collected, until the transfers have ended. */
    public synchronized void keep(@Nullable Object stagingOrRegion) {
        if (stagingOrRegion != null) {
            memory.add(stagingOrRegion);
        }
    }

    /** Never frees the memory that is kept, because there is no way to tell when MPI has finished with it. */
    public synchronized void keepAllForGood() {
        keptForever = true;
    }

    /** Whether MPI may yet write to the user's memory, or read what the user could free. */
    public synchronized boolean endangersUserMemory() {
        return endangersUserMemory;
    }

    /** The streams whose receivers may safely receive and drop what is left in them. */
    public synchronized List<Stream> drainableStreams() {
        List<Stream> streams = new ArrayList<>();
        longestBytesByStream.forEach((key, bytes) -> {
            if (bytes != NEVER_DRAINED) {
                streams.add(new Stream((int) (key >>> Integer.SIZE), key.intValue(), bytes));
            }
        });
        return streams;
    }

    /** Makes progress, and frees the memory once no transfer is left. Returns whether none is. */
    public synchronized boolean poll() {
        while (!unfinished.isEmpty() && isOver(unfinished.getLast())) {
            free(unfinished.removeLast());
        }
        if (!unfinished.isEmpty()) {
            return false;
        }
        for (Object held : memory) {
            if (keptForever) {
                Staging.keepForever(held);
            } else if (held instanceof Staging block) {
                Staging.giveBack(block);
            }
        }
        memory.clear();
        return true;
    }

    /** Frees every request, so that MPI can be finalized. The memory of unfinished transfers is never freed. */
    public synchronized void giveUp() {
        if (!poll()) {
            unfinished.forEach(Leftovers::free);
            unfinished.clear();
            keptForever = true;
            poll();
        }
    }

    synchronized void noteSent(int peer, int tag, int longestBytes) {
        Integer known = longestBytesByStream.get(keyOf(peer, tag));
        if (known == null || (known != NEVER_DRAINED && known < longestBytes)) {
            longestBytesByStream.put(keyOf(peer, tag), longestBytes);
        }
    }

    /**
     * Marks a stream with a send whose source may have been freed. Draining it would make MPI read the freed memory.
     */
    synchronized void neverDrain(int peer, int tag) {
        longestBytesByStream.put(keyOf(peer, tag), NEVER_DRAINED);
        endangersUserMemory = true;
    }

    synchronized void adopt(Transfer transfer, boolean writesUserMemory) {
        unfinished.add(transfer);
        endangersUserMemory |= writesUserMemory;
    }

    static void free(Transfer transfer) {
        try {
            transfer.close();
        } catch (JcclException failure) {
            Log.debug("a transfer could not be closed: " + failure.getMessage());
        }
    }

    private boolean isOver(Transfer transfer) {
        try {
            return transfer.test();
        } catch (JcclException failure) {
            keptForever = true;
            return true;
        }
    }

    private static long keyOf(int peer, int tag) {
        return (long) peer << Integer.SIZE | tag;
    }
}
