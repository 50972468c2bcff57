package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.MatchedMessage;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.mpicore.Basic;
import io.jccl.mpicore.Collectives;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Messages;
import io.jccl.mpicore.Outbox;
import io.jccl.mpicore.Session;
import io.jccl.mpicore.TypeBacking;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

    /** Scrambles a header, so that bytes of the program's own, which any datatype matches, do not pass for one. */
    private static final long MASK = 0x9E37_79B9_7F4A_7C15L;

    /** What a receive's header holds until a message that is not empty has come. It names no rank. */
    private static final long UNWRITTEN = ~MASK;

    private static @Nullable CommBacking payloads;

    private ObjectMessages() {}

    /** Collective, after each {@code Init}. */
    static void open() {
        CommBacking made = Session.world().duplicate();
        payloads = made;
        // A communicator that is in use may close with messages unreceived, such as a payload that is still on its way.
        made.retain();
        Session.afterLastSend(() -> dropPayloads(made));
    }

    static void send(Collectives call, ObjectBuffer objects, int dest, int tag, SendMode mode) {
        call.comm.destination(dest, tag);
        long[] header = new long[objects.length()];
        boolean hasRoom = true;
        if (header.length > 0 && dest != Communicator.NO_RANK) {
            int payloadTag = TAGS.getAndIncrement() & Integer.MAX_VALUE;
            int receiver = (call.comm.isInter() ? call.comm.remoteWorldRanks() : call.comm.worldRanks)[dest];
            hasRoom = Outbox.post(requireNonNull(payloads), Span.of(objects.serialize()), receiver, payloadTag);
            header[0] = (((long) Session.worldRank() << Integer.SIZE) | payloadTag) ^ MASK;
        }
        // A receive that is only posted does not fetch the payload, so where a send must wait, the header does.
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
        if (header.length > 0) {
            header[0] = UNWRITTEN;
        }
        // The steps that are added last run first, so this one runs once the header has been written.
        call.afterwards(() -> {
            if (header.length > 0 && header[0] != UNWRITTEN) {
                objects.store(fetch(header[0]));
            }
        });
        call.messages().recv(header, header.length, HEADER, source, tag);
    }

    /** A receive of bytes matches any datatype. It has taken a header if its first bytes name a payload that is waiting. */
    static void refuseIfHeader(byte[] received, int offset) {
        if (offset < 0 || received.length - offset < Long.BYTES) {
            return;
        }
        CommBacking comm = requireNonNull(payloads);
        long place = ByteBuffer.wrap(received).order(ByteOrder.nativeOrder()).getLong(offset) ^ MASK;
        if (place >>> Integer.SIZE < comm.worldRanks.length && (int) place >= 0) {
            MatchedMessage payload = Messages.tryMatchProbe(comm, (int) (place >>> Integer.SIZE), (int) place);
            if (payload != null) {
                byte[] _ = payload.recvBytes();
                throw new Fault(
                        ErrorClass.TYPE,
                        "the receive takes bytes, but the message holds OBJECT; use one type on both sides");
            }
        }
    }

    private static byte[] fetch(long header) {
        CommBacking comm = requireNonNull(payloads);
        long sender = (header ^ MASK) >>> Integer.SIZE;
        Fault.unless(
                sender < comm.worldRanks.length,
                ErrorClass.TYPE,
                "the receive takes OBJECT, but the message holds bytes; use one type on both sides, or Unpack what was packed");
        return Messages.matchProbe(comm, (int) sender, (int) (header ^ MASK)).recvBytes();
    }

    /** Drops those that nobody has fetched. A warning of them would name tags that the program never used. */
    private static void dropPayloads(CommBacking comm) {
        try {
            MatchedMessage left;
            while ((left = Messages.tryMatchProbe(comm, Communicator.ANY_SOURCE, Communicator.ANY_TAG)) != null) {
                byte[] _ = left.recvBytes();
            }
        } catch (JcclException reportedByItsClosing) {
            // Finalize must go on.
        }
    }
}
