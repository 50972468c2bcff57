package io.jccl.internal.bootstrap;

import io.jccl.api.MismatchException;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.connection.net.StagedTransfer;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The first messages on a transport, by which ranks find whether they all run the same jccl. Every version must understand
 * them, so they use nothing but the transport, and their form never changes. In each round a rank passes what it knows to
 * the rank at twice the last distance.
 */
final class Handshake {
    /** Raise it with any change to what ranks send each other or keep in shared memory, the algorithms included. */
    private static final int PROTOCOL = 2;

    /** Protocol 1 has no handshake. Its first message has this tag and goes to the same rank, and so is found wanting. */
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

    /** The most exact that it has heard of, and a rank that has it. */
    private Build build;

    private int witness;

    /** Empty while all that it has heard of agree. */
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

    /** A rank that knows of a conflict only passes it on, as one of another version may never send again. */
    private void exchange(long distance) {
        int to = Math.floorMod(transport.rank() - distance, transport.size());
        int from = Math.floorMod(transport.rank() + distance, transport.size());
        StagedTransfer send = StagedTransfer.sender(transport, to, TAG);
        StagedTransfer receive = StagedTransfer.receiver(transport, from, TAG);
        try {
            long outgoing = send.stage(MAX_BYTES);
            long incoming = receive.stage(MAX_BYTES);
            send.start(outgoing, write(bufferAt(outgoing)), false);
            boolean listens = conflict.isEmpty();
            if (listens) {
                receive.start(incoming, MAX_BYTES, false);
            }
            long startNanos = System.nanoTime();
            boolean interrupted = false;
            while (!receive.isFinished() || !send.isFinished()) {
                interrupted |= IdleStrategy.SHARED_CORE.idle(System.nanoTime() - startNanos);
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            if (listens) {
                read(bufferAt(incoming), from);
            }
        } finally {
            send.close();
            receive.close();
        }
    }

    private int write(ByteBuffer message) {
        message.putLong(MAGIC).putInt(witness).putInt(build.protocol());
        putText(message, build.version());
        putText(message, conflict);
        return message.position();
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

    private static ByteBuffer bufferAt(long address) {
        return RawMemory.ALL.asSlice(address, MAX_BYTES).asByteBuffer();
    }

    private static void putText(ByteBuffer message, String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        message.putInt(utf8.length).put(utf8);
    }

    private static String getText(ByteBuffer message) {
        byte[] utf8 = new byte[message.getInt()];
        message.get(utf8);
        return new String(utf8, StandardCharsets.UTF_8);
    }
}
