package io.jccl.internal.cli;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.bootstrap.Bootstrap;
import io.jccl.internal.tuning.Fabric;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Measures the network between the first two hosts, through jccl's own calls. Its messages are blocking broadcasts between
 * two ranks, each of which leaves at once, where calls in flight together would share a packet.
 */
final class NetworkProbe {
    private static final int MAX_BYTES = 16 << 20;
    private static final int MIN_LONG_BYTES = 128 << 10;
    private static final int SHORT_BYTES = 8;

    /** Above this MPI may wait for the receiver, which is no cost of the link's. */
    private static final int MAX_EAGER_BYTES = 32 << 10;

    private static final int BURST = 8;
    private static final long LONG_TRANSFER_NANOS = 200_000_000;
    private static final long TRIES_NANOS = 400_000_000;
    private static final long WARM_UP_NANOS = 2_000_000_000L;
    private static final long NAP_NANOS = 50_000_000;

    private final Communicator pair;
    private final Span data;

    private NetworkProbe(Communicator pair, Arena arena) {
        this.pair = pair;
        this.data = Span.of(arena.allocate(MAX_BYTES), DataType.INT8);
    }

    /** Collective, on several hosts. All ranks get the same figures. */
    static Fabric measure() {
        // With one chunk a call, a long transfer is one message and its handshake is a constant.
        try (Communicator world =
                        Jccl.init(Tuner.UNSTEERED.with("chunk", "" + MAX_BYTES).with("channels", "1"));
                Arena arena = Arena.ofConfined()) {
            Topology topology = Bootstrap.layoutOf(world).topology();
            int peer = IntStream.range(0, world.size())
                    .filter(rank -> topology.hostOf(rank) == 1)
                    .findFirst()
                    .orElseThrow();
            double[] figures = new double[4];
            if (world.rank() == 0 || world.rank() == peer) {
                try (Communicator pair = world.subset(0, peer)) {
                    figures = new NetworkProbe(pair, arena).figures();
                }
            }
            sleepUntilRankZeroIsDone(world);
            world.broadcast(Span.of(figures), 0);
            return new Fabric(figures[0], figures[1], figures[2], figures[3]);
        }
    }

    /**
     * Idle ranks sleep, because waiting in a call would take processor time from the two that measure. They are woken
     * along a tree.
     */
    private static void sleepUntilRankZeroIsDone(Communicator world) {
        Span word = Span.of(new byte[1]);
        if (world.rank() > 0) {
            int parent = (world.rank() - 1) / 2;
            while (world.tryProbe(parent, 0).isEmpty()) {
                LockSupport.parkNanos(NAP_NANOS);
            }
            world.recv(word, parent, 0);
        }
        for (int child = 2 * world.rank() + 1; child < Math.min(2 * world.rank() + 3, world.size()); child++) {
            world.send(word, child, 0);
        }
    }

    /** In the order of {@link Fabric}'s components. */
    private double[] figures() {
        leastNanos(BURST, SHORT_BYTES, WARM_UP_NANOS);
        double bytesPerNano = bytesPerNano();
        double hopNanos = leastNanos(1, SHORT_BYTES, TRIES_NANOS) / 2;
        double messageNanos = Math.clamp(nanosPerMessage(SHORT_BYTES), hopNanos / 1000, hopNanos);
        // The greater of two costs differs most from their sum where they are equal.
        int bytes = Math.clamp((long) (messageNanos * bytesPerNano), SHORT_BYTES, MAX_EAGER_BYTES);
        double bytesNanos = bytes / bytesPerNano;
        double overlap = (messageNanos + bytesNanos - nanosPerMessage(bytes)) / Math.min(messageNanos, bytesNanos);
        return new double[] {
            rounded(Math.max(hopNanos - messageNanos, hopNanos / 2)),
            rounded(bytesPerNano),
            rounded(messageNanos),
            Math.rint(100 * Math.clamp(overlap, 0, 1)) / 100
        };
    }

    /** From the difference between two long transfers, in which their fixed costs cancel. */
    private double bytesPerNano() {
        int bytes = MIN_LONG_BYTES;
        double shorterNanos = leastNanos(1, bytes, 0);
        while (4 * bytes < MAX_BYTES && shorterNanos < LONG_TRANSFER_NANOS) {
            bytes *= 2;
            shorterNanos = leastNanos(1, bytes, 0);
        }
        shorterNanos = Math.min(shorterNanos, leastNanos(1, bytes, TRIES_NANOS));
        double longerNanos = leastNanos(1, 3 * bytes, TRIES_NANOS);
        return longerNanos > shorterNanos ? 2 * bytes / (longerNanos - shorterNanos) : 3 * bytes / longerNanos;
    }

    /** What each further message of a burst adds. */
    private double nanosPerMessage(int bytes) {
        return (leastNanos(BURST, bytes, TRIES_NANOS) - leastNanos(1, bytes, TRIES_NANOS)) / (BURST - 1);
    }

    /** The least time for so many messages and a short reply, over two tries or more. Noise only adds to a time. */
    private double leastNanos(int messages, int bytes, long budgetNanos) {
        Span message = data.slice(0, bytes);
        long[] again = {1};
        Span reply = Span.of(again);
        long[] least = {Long.MAX_VALUE};
        long firstNanos = System.nanoTime();
        for (int tries = 1; again[0] == 1; tries++) {
            long startNanos = System.nanoTime();
            for (int i = 0; i < messages; i++) {
                pair.broadcast(message, 0);
            }
            again[0] = tries < 2 || startNanos - firstNanos < budgetNanos ? 1 : 0;
            pair.broadcast(reply, 1);
            least[0] = Math.min(least[0], System.nanoTime() - startNanos);
        }
        pair.broadcast(Span.of(least), 0);
        return (double) least[0];
    }

    private static double rounded(double value) {
        return new BigDecimal(value, new MathContext(3)).doubleValue();
    }
}
