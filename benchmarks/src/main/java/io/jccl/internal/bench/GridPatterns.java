package io.jccl.internal.bench;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.Grid;
import io.jccl.api.Prepared;
import io.jccl.api.Span;
import io.jccl.api.Stencil;
import io.jccl.api.Values;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** A stencil's and a particle code's exchanges. The field is 64³ doubles and their ghosts, in a grid that wraps round. */
final class GridPatterns {
    private static final int SIDE = 66;
    private static final int[] SHAPE = {SIDE, SIDE, SIDE};
    private static final int PARTICLE_BYTES = 1024;

    private GridPatterns() {}

    static Workload star(Communicator world, Arena arena) {
        return halo(world, Stencil.STAR);
    }

    static Workload box(Communicator world, Arena arena) {
        return halo(world, Stencil.BOX);
    }

    /** The face whose cells are 66 apart, to the next rank. */
    static Workload face(Communicator world, Arena arena) {
        double[] field = new double[SIDE * SIDE * SIDE];
        int[] extent = {SIDE - 2, SIDE - 2, 1};
        PatternPeer.Shift shift = new PatternPeer.Shift(
                new int[] {1, 1, SIDE - 2},
                (world.rank() + 1) % world.size(),
                new int[] {1, 1, 0},
                (world.rank() + world.size() - 1) % world.size(),
                extent);
        Span face = Span.of(field).box(SHAPE, shift.sentCorner(), extent);
        Span ghosts = Span.of(field).box(SHAPE, shift.receivedCorner(), extent);
        return shifting(world, field, List.of(shift), () -> world.sendRecv(face, shift.to(), ghosts, shift.from(), 0));
    }

    /** Bytes whose length the receivers do not know, to the ranks on either side. By hand, that takes an alltoall. */
    static Workload exchange(Communicator world, Arena arena) {
        byte[] particles = new byte[PARTICLE_BYTES];
        Map<Integer, byte[]> sent = toNeighbours(world, particles);
        byte[][] dense = new byte[world.size()][];
        Arrays.setAll(dense, rank -> sent.getOrDefault(rank, new byte[0]));
        Values<byte[]> values = world.values(Codec.BYTES);
        AtomicReference<Map<Integer, byte[]>> received = new AtomicReference<>(Map.of());
        return new Workload(
                        () -> received.set(values.exchange(sent)),
                        peer -> peer.allToAllV(
                                Stream.of(dense).mapToInt(part -> part.length).toArray()),
                        value -> Arrays.fill(particles, (byte) value),
                        () -> sent.keySet().stream()
                                .allMatch(peer -> requireNonNull(received.get()).getOrDefault(peer, new byte[1])[0]
                                        == (byte) (peer + 1)))
                .byHand(() -> world.allToAllBytes(dense));
    }

    /** The transport's sends for each rank in one such exchange, among ranks that are threads and share no memory. */
    static double messagesInAnExchange(int ranks) {
        List<CountingTransport> transports = CountingTransport.connect(ranks);
        AtomicLong sends = new AtomicLong();
        ThreadJob.run(List.copyOf(transports), _ -> Settings.only(Setting.SHM, "off"), world -> {
            Map<Integer, byte[]> sent = toNeighbours(world, new byte[PARTICLE_BYTES]);
            world.values(Codec.BYTES).exchange(sent);
            long before = transports.get(world.rank()).sends();
            world.values(Codec.BYTES).exchange(sent);
            sends.addAndGet(transports.get(world.rank()).sends() - before);
            world.barrier();
        });
        return (double) sends.get() / ranks;
    }

    private static Map<Integer, byte[]> toNeighbours(Communicator world, byte[] particles) {
        Map<Integer, byte[]> sent = new HashMap<>();
        sent.put((world.rank() + 1) % world.size(), particles);
        sent.put((world.rank() + world.size() - 1) % world.size(), particles);
        return sent;
    }

    /** By hand, the axes take turns, and for a box each passes on the ghosts that those before have filled. */
    private static Workload halo(Communicator world, Stencil stencil) {
        double[] field = new double[SIDE * SIDE * SIDE];
        Grid grid = Grid.of(world.size(), new int[3], new boolean[] {true, true, true});
        List<PatternPeer.Shift> shifts = new ArrayList<>();
        for (int axis = 0; axis < 3; axis++) {
            for (int by = -1; by <= 1; by += 2) {
                int[] extent = new int[3];
                int[] sent = new int[3];
                for (int other = 0; other < 3; other++) {
                    sent[other] = stencil == Stencil.BOX && other < axis ? 0 : 1;
                    extent[other] = other == axis ? 1 : SIDE - 2 * sent[other];
                }
                int[] received = sent.clone();
                sent[axis] = by < 0 ? 1 : SIDE - 2;
                received[axis] = by < 0 ? SIDE - 1 : 0;
                shifts.add(new PatternPeer.Shift(
                        sent,
                        grid.neighbour(world.rank(), axis, by),
                        received,
                        grid.neighbour(world.rank(), axis, -by),
                        extent));
            }
        }
        Prepared halo = world.prepareHalo(grid, Span.of(field), SHAPE, 1, stencil);
        return shifting(world, field, shifts, () -> halo.start().await());
    }

    private static Workload shifting(
            Communicator world, double[] field, List<PatternPeer.Shift> shifts, Runnable jccl) {
        double[] out = new double[SIDE * SIDE];
        double[] in = new double[SIDE * SIDE];
        Runnable byHand = () -> {
            for (PatternPeer.Shift shift : shifts) {
                int count = copy(field, shift.sentCorner(), shift.extent(), out, true);
                boolean toSelf = shift.to() == world.rank();
                if (!toSelf) {
                    world.sendRecv(Span.of(out).slice(0, count), shift.to(), Span.of(in), shift.from(), 0);
                }
                copy(field, shift.receivedCorner(), shift.extent(), toSelf ? out : in, false);
            }
        };
        IntConsumer fill = value -> {
            Arrays.fill(field, 0);
            Arrays.fill(out, value);
            for (int layer = 1; layer < SIDE - 1; layer++) {
                copy(field, new int[] {layer, 1, 1}, new int[] {1, SIDE - 2, SIDE - 2}, out, false);
            }
        };
        // Packing by hand, which shares no code with the library's, must find nothing left to change.
        BooleanSupplier isRight = () -> {
            double[] filled = field.clone();
            byHand.run();
            return Arrays.equals(field, filled);
        };
        return new Workload(jccl, peer -> peer.shift(SHAPE, shifts), fill, isRight).byHand(byHand);
    }

    /** Returns the number of cells. */
    private static int copy(double[] field, int[] corner, int[] extent, double[] buffer, boolean packs) {
        int count = 0;
        for (int x = corner[0]; x < corner[0] + extent[0]; x++) {
            int at = (x * SIDE + corner[1]) * SIDE + corner[2];
            for (int y = 0; y < extent[1]; y++, at += SIDE, count += extent[2]) {
                if (extent[2] == 1 && packs) {
                    buffer[count] = field[at];
                } else if (extent[2] == 1) {
                    field[at] = buffer[count];
                } else if (packs) {
                    System.arraycopy(field, at, buffer, count, extent[2]);
                } else {
                    System.arraycopy(buffer, count, field, at, extent[2]);
                }
            }
        }
        return count;
    }
}
