package io.jccl.internal.bootstrap;

import io.jccl.api.MismatchException;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.connection.net.StagedTransfer;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The first messages on a transport, by which ranks find whether they all run the same jccl. Every version must understand
 * them, so they use nothing but the transport, and their form never changes. In each round a rank passes what it knows to
 * the rank at twice the last distance.
 */
final class Handshake {
    /** Raise it with any change to what ranks send each other or keep in shared memory, the algorithms included. */
    private static final int PROTOCOL = 6;

    /** Protocol 1 has no handshake. Its first message has this tag and destination, and is recognised by its lack of the magic number. */
    private static final int TAG = 1;

    private static final long MAGIC = 0x6a63636c_68656c6fL;
    private static final int MAX_BYTES = 8 << 10;

    /** {@code version} is empty where a jar's manifest is not jccl's own, as in a fat jar. */
    record Build(int protocol, String version) {
        static Build own() {
            Package own = Handshake.class.getPackage();
            return new Build(
                    PROTOCOL,
                    "jccl".equals(own.getImplementationTitle()) ? String.valueOf(own.getImplementationVersion()) : "");
        }

        boolean fits(Build other) {
            return protocol == other.protocol
                    && (version.isEmpty() || other.version.isEmpty() || version.equals(other.version));
        }

        String describe(int rank) {
            return "rank " + rank + " has jccl " + (version.isEmpty() ? "" : version + " ") + "with protocol "
                    + protocol;
        }
    }

    private final Transport transport;

    /** This rank's build, or a peer's if this one has no version; and the rank that runs that build. */
    private Build build;

    private int witness;

    /** Describes two builds that differ. Empty while none are known to. */
    private String conflict = "";

    private Handshake(Transport transport, Build own) {
        this.transport = transport;
        this.build = own;
        this.witness = transport.rank();
    }

    /** Collective. Throws unless all ranks have the same build. */
    static void run(Transport transport) {
        run(transport, Build.own());
    }

    static void run(Transport transport, Build own) {
        Handshake handshake = new Handshake(transport, own);
        for (long distance = 1; distance < transport.size(); distance *= 2) {
            handshake.exchange(distance);
        }
        if (!handshake.conflict.isEmpty()) {
            throw new MismatchException(
                    "ranks run different versions of jccl: " + handshake.conflict + ". Give every rank the same jar");
        }
    }

    /** A rank that knows of a conflict sends but no longer receives, because a peer of another version may never send again. */
    private void exchange(long distance) {
        boolean receives = conflict.isEmpty();
        ByteBuffer received = shift(transport, distance, message(), receives ? MAX_BYTES : 0);
        if (receives) {
            read(received, Math.floorMod(transport.rank() + distance, transport.size()));
        }
    }

    /** Sends to the rank {@code distance} below, and receives from the one as far above unless {@code maxReceivedBytes} is 0. */
    static ByteBuffer shift(Transport transport, long distance, byte[] sent, int maxReceivedBytes) {
        StagedTransfer send =
                StagedTransfer.sender(transport, Math.floorMod(transport.rank() - distance, transport.size()), TAG);
        StagedTransfer receive =
                StagedTransfer.receiver(transport, Math.floorMod(transport.rank() + distance, transport.size()), TAG);
        try {
            long outgoing = send.stage(Math.max(sent.length, MAX_BYTES));
            long incoming = receive.stage(Math.max(maxReceivedBytes, MAX_BYTES));
            bufferAt(outgoing, sent.length).put(sent);
            send.start(outgoing, sent.length, false);
            if (maxReceivedBytes > 0) {
                receive.start(incoming, maxReceivedBytes, false);
            }
            long startNanos = System.nanoTime();
            boolean interrupted = false;
            while (!receive.isFinished() || !send.isFinished()) {
                interrupted |= IdleStrategy.SHARED_CORE.idle(System.nanoTime() - startNanos);
            }
            Threads.restoreInterrupt(interrupted);
            return ByteBuffer.allocate(maxReceivedBytes)
                    .put(bufferAt(incoming, maxReceivedBytes))
                    .flip();
        } finally {
            send.close();
            receive.close();
        }
    }

    private byte[] message() {
        ByteBuffer message = ByteBuffer.allocate(MAX_BYTES);
        message.putLong(MAGIC).putInt(witness).putInt(build.protocol());
        putText(message, build.version());
        putText(message, conflict);
        return Arrays.copyOf(message.array(), message.position());
    }

    private void read(ByteBuffer message, int from) {
        if (message.getLong() != MAGIC) {
            conflict = build.describe(witness) + ", and " + new Build(1, "").describe(from);
            return;
        }
        int theirWitness = message.getInt();
        Build theirs = new Build(message.getInt(), getText(message));
        conflict = getText(message);
        if (conflict.isEmpty() && !build.fits(theirs)) {
            conflict = build.describe(witness) + ", and " + theirs.describe(theirWitness);
        } else if (build.version().isEmpty()) {
            build = theirs;
            witness = theirWitness;
        }
    }

    private static ByteBuffer bufferAt(long address, int bytes) {
        return RawMemory.ALL.asSlice(address, bytes).asByteBuffer();
    }

    static void putText(ByteBuffer message, String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        message.putInt(utf8.length).put(utf8);
    }

    static String getText(ByteBuffer message) {
        byte[] utf8 = new byte[message.getInt()];
        message.get(utf8);
        return new String(utf8, StandardCharsets.UTF_8);
    }
}
