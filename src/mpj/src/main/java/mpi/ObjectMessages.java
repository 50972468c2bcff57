package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.mpicore.Basic;
import io.jccl.mpicore.Collectives;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.Messages;
import io.jccl.mpicore.Outbox;
import io.jccl.mpicore.Session;
import io.jccl.mpicore.TypeBacking;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Sends objects, whose size a receiver cannot know. A message is two:
 *
 * <ul>
 *   <li>A header goes on the program's communicator. It has 8 bytes for each object, so matching, order, probes, counts and
 *       truncation are those of any message. Its first 8 bytes say where the rest is.
 *   <li>The serialized objects go on a duplicate of the world, under a tag of their own. The receiver fetches them once it has the header.
 * </ul>
 */
final class ObjectMessages {
    private static final AtomicInteger TAGS = new AtomicInteger();
    private static final TypeBacking HEADER = new TypeBacking(Basic.OBJECT.map, true, null);

    private static @Nullable CommBacking payloads;

    private ObjectMessages() {}

    /** Collective, after each {@code Init}. */
    static void open() {
        payloads = Session.world().duplicate();
        // A communicator that is in use may close with messages unreceived, as those of unreceived headers will be.
        payloads.retain();
    }

    static void send(Collectives call, ObjectBuffer objects, int dest, int tag, SendMode mode) {
        call.comm.destination(dest, tag);
        long[] header = new long[objects.length()];
        boolean hasRoom = true;
        if (header.length > 0 && dest != Communicator.NO_RANK) {
            int payloadTag = TAGS.getAndIncrement() & Integer.MAX_VALUE;
            int receiver = (call.comm.isInter() ? call.comm.remoteWorldRanks() : call.comm.worldRanks)[dest];
            hasRoom = Outbox.post(requireNonNull(payloads), Span.of(objects.serialize()), receiver, payloadTag);
            header[0] = ((Session.worldRank() + 1L) << Integer.SIZE) | payloadTag;
        }
        // The payload never waits, as a receive that is only posted does not fetch it. So its header waits in its
        // stead.
        call.messages()
                .send(
                        header,
                        header.length,
                        HEADER,
                        dest,
                        tag,
                        hasRoom || mode == SendMode.BUFFERED ? mode : SendMode.SYNCHRONOUS);
    }

    static void recv(Collectives call, ObjectBuffer objects, int source, int tag) {
        long[] header = new long[objects.length()];
        // The steps that are added last run first, so this one runs once the header has been written.
        call.afterwards(() -> {
            if (header.length > 0 && header[0] != 0) {
                int sender = (int) (header[0] >>> Integer.SIZE) - 1;
                objects.store(Messages.matchProbe(requireNonNull(payloads), sender, (int) header[0])
                        .recvBytes());
            }
        });
        call.messages().recv(header, header.length, HEADER, source, tag);
    }
}
