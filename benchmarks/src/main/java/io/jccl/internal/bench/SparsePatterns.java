package io.jccl.internal.bench;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.array.Ghosts;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The exchanges of a sparse matrix of a million rows. Each row reaches 1,000 columns to either side, and one row in ten
 * also has a column anywhere.
 */
final class SparsePatterns {
    private static final int ROWS = 1_000_000;
    private static final int BAND = 1000;
    private static final int ROWS_FOR_A_FAR_COLUMN = 10;
    private static final int PACKED_DOUBLES = 10_000;

    private final Communicator world;
    private final Blocks owners;
    private final long[] wanted;
    private final double[] own;
    private final double[] ghosts;

    // The rest is what a program that packs by hand must keep.
    private final Blocks byOwner;
    private final Blocks byAsker;
    private final int[] asked;
    private final double[] packed;

    private SparsePatterns(Communicator world) {
        this.world = world;
        owners = Blocks.even(ROWS, world.size());
        long first = owners.offset(world.rank());
        long end = first + owners.count(world.rank());
        wanted = LongStream.concat(
                        LongStream.range(Math.max(0, first - BAND), Math.min(ROWS, end + BAND)),
                        new SplittableRandom(world.rank()).longs((end - first) / ROWS_FOR_A_FAR_COLUMN, 0, ROWS))
                .filter(column -> column < first || column >= end)
                .sorted()
                .distinct()
                .toArray();
        own = new double[(int) (end - first)];
        ghosts = new double[wanted.length];

        long[] counts = new long[world.size()];
        LongStream.of(wanted).forEach(column -> counts[owners.owner(column)]++);
        byOwner = Blocks.packed(counts);
        byAsker = Blocks.packed(world.allToAll(counts));
        long[] columns = new long[(int) byAsker.total()];
        world.allToAllV(Span.of(wanted), byOwner, Span.of(columns), byAsker);
        asked = LongStream.of(columns)
                .mapToInt(column -> (int) (column - first))
                .toArray();
        packed = new double[asked.length];
    }

    /** Nothing is sent, so both other sides are the plain loop. */
    static Workload indexed(Communicator world, Arena arena) {
        double[] values = new double[10 * PACKED_DOUBLES];
        int[] indices =
                new SplittableRandom(1).ints(PACKED_DOUBLES, 0, values.length).toArray();
        double[] packed = new double[PACKED_DOUBLES];
        Span scattered = Span.of(values).indexed(indices);
        Span target = Span.of(packed);
        Runnable loop = () -> pack(values, indices, packed);
        return new Workload(
                        () -> scattered.copyTo(target),
                        _ -> loop,
                        value -> Arrays.setAll(values, i -> (double) value * i),
                        () -> IntStream.range(0, PACKED_DOUBLES).allMatch(i -> packed[i] == values[indices[i]]))
                .byHand(loop);
    }

    static Workload fill(Communicator world, Arena arena) {
        return new SparsePatterns(world).fill();
    }

    static Workload combine(Communicator world, Arena arena) {
        return new SparsePatterns(world).combine();
    }

    private Workload fill() {
        Ghosts exchange = Ghosts.of(world, owners, wanted);
        Span ownSpan = Span.of(own);
        Span ghostSpan = Span.of(ghosts);
        Runnable messages = messages(Span.of(packed), byAsker, ghostSpan, byOwner);
        long first = owners.offset(world.rank());
        return new Workload(
                        () -> exchange.fill(ownSpan, ghostSpan),
                        this::fillOverMpi,
                        value -> Arrays.setAll(own, i -> (double) value * (first + i)),
                        () -> IntStream.range(0, wanted.length)
                                .allMatch(i -> ghosts[i] == (owners.owner(wanted[i]) + 1.0) * wanted[i]))
                .byHand(() -> {
                    pack(own, asked, packed);
                    messages.run();
                });
    }

    private Workload combine() {
        Ghosts exchange = Ghosts.of(world, owners, wanted);
        Span ownSpan = Span.of(own);
        Span ghostSpan = Span.of(ghosts);
        Runnable messages = messages(ghostSpan, byOwner, Span.of(packed), byAsker);
        Runnable byHand = () -> {
            messages.run();
            for (int i = 0; i < asked.length; i++) {
                own[asked[i]] += packed[i];
            }
        };
        return new Workload(
                        () -> exchange.combine(ghostSpan, ownSpan, ReduceOp.SUM),
                        this::combineOverMpi,
                        value -> {
                            Arrays.fill(own, 0);
                            Arrays.fill(ghosts, value);
                        },
                        () -> {
                            double[] combined = own.clone();
                            Arrays.fill(own, 0);
                            byHand.run();
                            return Arrays.equals(own, combined);
                        })
                .byHand(byHand);
    }

    private Runnable fillOverMpi(PatternPeer peer) {
        DoubleBuffer out = direct(asked.length);
        DoubleBuffer in = direct(ghosts.length);
        Runnable messages = peer.exchangeBlocks(out, byAsker, in, byOwner);
        return () -> {
            for (int i = 0; i < asked.length; i++) {
                out.put(i, own[asked[i]]);
            }
            messages.run();
            in.get(0, ghosts);
        };
    }

    private Runnable combineOverMpi(PatternPeer peer) {
        DoubleBuffer out = direct(ghosts.length);
        DoubleBuffer in = direct(asked.length);
        Runnable messages = peer.exchangeBlocks(out, byOwner, in, byAsker);
        return () -> {
            out.put(0, ghosts);
            messages.run();
            for (int i = 0; i < asked.length; i++) {
                own[asked[i]] += in.get(i);
            }
        };
    }

    private Runnable messages(Span sent, Blocks sentBlocks, Span received, Blocks receivedBlocks) {
        return () -> world.group(together -> {
            for (int rank = 0; rank < world.size(); rank++) {
                if (receivedBlocks.count(rank) > 0) {
                    together.recv(received.block(receivedBlocks, rank), rank, 0);
                }
                if (sentBlocks.count(rank) > 0) {
                    together.send(sent.block(sentBlocks, rank), rank, 0);
                }
            }
        });
    }

    private static void pack(double[] values, int[] indices, double[] packed) {
        for (int i = 0; i < indices.length; i++) {
            packed[i] = values[indices[i]];
        }
    }

    private static DoubleBuffer direct(int count) {
        return ByteBuffer.allocateDirect(count * Double.BYTES)
                .order(ByteOrder.nativeOrder())
                .asDoubleBuffer();
    }
}
