package io.jccl.array;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random owners, index lists, rank counts and layouts, against one global array that is worked on serially. */
class GhostsProperties {
    /** Neither commutative nor associative, so only the promised order gives the oracle's result. */
    private static final ReduceOp IN_ORDER = ReduceOp.of(DataType.FLOAT64, 1, (left, right) -> {
        for (long i = 0; i < left.byteSize() / Double.BYTES; i++) {
            double result =
                    left.getAtIndex(ValueLayout.JAVA_DOUBLE, i) / 2 - right.getAtIndex(ValueLayout.JAVA_DOUBLE, i);
            left.setAtIndex(ValueLayout.JAVA_DOUBLE, i, result);
        }
    });

    private static final List<ReduceOp> OPS = List.of(ReduceOp.SUM, ReduceOp.AVG, ReduceOp.MAX, IN_ORDER);
    private static final List<DoubleBinaryOperator> SERIAL_OPS =
            List.of(Double::sum, Double::sum, Math::max, (left, right) -> left / 2 - right);

    @Property(tries = 60, seed = "22", shrinking = ShrinkingMode.OFF)
    void fillAndCombineMatchASerialOracle(@ForAll long seed) {
        Random random = new Random(seed);
        int ranks = 1 + random.nextInt(6);
        int scale = random.nextInt(4) == 0 ? 3000 : 12;
        Blocks owners = owners(random, ranks, scale);
        long[] owned = IntStream.range(0, ranks)
                .boxed()
                .flatMapToLong(rank -> LongStream.range(owners.offset(rank), owners.offset(rank) + owners.count(rank)))
                .toArray();
        long[][] wanted = new long[ranks][];
        for (int rank = 0; rank < ranks; rank++) {
            int count = owned.length == 0 || random.nextInt(4) == 0 ? 0 : random.nextInt(2 * scale);
            LongStream picked = LongStream.generate(() -> owned[random.nextInt(owned.length)])
                    .limit(count);
            wanted[rank] = (random.nextBoolean() ? picked : picked.distinct().sorted()).toArray();
        }
        List<Round> rounds = IntStream.range(0, 4)
                .mapToObj(_ -> Round.of(random, ranks * (scale + 2), wanted))
                .toList();

        Jobs.run(ranks, world -> {
            int rank = world.rank();
            Random local = new Random(seed + rank);
            try (Ghosts exchange = Ghosts.of(world, owners, wanted[rank])) {
                for (Round round : rounds) {
                    int from = (int) owners.offset(rank) * round.k;
                    int to = from + (int) owners.count(rank) * round.k;
                    Span own = layOut(local, Arrays.copyOfRange(round.global, from, to));
                    Span ghosts = layOut(local, new double[wanted[rank].length * round.k]);
                    if (local.nextBoolean()) {
                        exchange.fill(own, ghosts);
                    } else {
                        assertThat(Request.awaitAny(null, exchange.fillAsync(own, ghosts)))
                                .isEqualTo(1);
                    }
                    assertThat(read(ghosts)).isEqualTo(round.filled(wanted[rank]));

                    Span.of(round.contributions[rank]).copyTo(ghosts);
                    exchange.combine(ghosts, own, OPS.get(round.op));
                    assertThat(read(own)).isEqualTo(Arrays.copyOfRange(round.combined(wanted), from, to));
                    assertThat(read(ghosts)).isEqualTo(round.contributions[rank]);
                }
            }
        });
    }

    @Property(tries = 200, seed = "22", shrinking = ShrinkingMode.OFF)
    void indexedReadsAndWritesItsElementsOfAnyLayout(@ForAll long seed) {
        Random random = new Random(seed);
        double[] values = random.doubles(1 + random.nextInt(random.nextBoolean() ? 20 : 4000))
                .toArray();
        int[] indices =
                random.ints(random.nextInt(values.length + 1), 0, values.length).toArray();
        Span whole = layOut(random, values);
        double[] expected = IntStream.of(indices).mapToDouble(i -> values[i]).toArray();
        Span picked = whole.indexed(indices);
        assertThat(read(picked)).isEqualTo(expected);
        int from = random.nextInt(indices.length + 1);
        assertThat(read(picked.slice(from, indices.length - from)))
                .isEqualTo(Arrays.copyOfRange(expected, from, indices.length));

        int[] distinct = IntStream.of(indices).distinct().toArray();
        double[] written = random.doubles(distinct.length).toArray();
        layOut(random, written).copyTo(whole.indexed(distinct));
        for (int i = 0; i < distinct.length; i++) {
            values[distinct[i]] = written[i];
        }
        assertThat(read(whole)).isEqualTo(values);
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Round(int k, int op, double[] global, double[][] contributions) {
        static Round of(Random random, int entries, long[][] wanted) {
            int k = 1 + random.nextInt(2) * random.nextInt(6);
            double[][] contributions = new double[wanted.length][];
            Arrays.setAll(
                    contributions,
                    rank -> random.doubles((long) wanted[rank].length * k).toArray());
            return new Round(
                    k,
                    random.nextInt(OPS.size()),
                    random.doubles((long) entries * k).toArray(),
                    contributions);
        }

        double[] filled(long[] wanted) {
            return IntStream.range(0, wanted.length * k)
                    .mapToDouble(i -> global[(int) wanted[i / k] * k + i % k])
                    .toArray();
        }

        double[] combined(long[][] wanted) {
            double[] results = global.clone();
            int[] ghosts = new int[global.length];
            for (int rank = 0; rank < wanted.length; rank++) {
                for (int i = 0; i < contributions[rank].length; i++) {
                    int at = (int) wanted[rank][i / k] * k + i % k;
                    results[at] = SERIAL_OPS.get(op).applyAsDouble(results[at], contributions[rank][i]);
                    ghosts[at]++;
                }
            }
            if (OPS.get(op).equals(ReduceOp.AVG)) {
                Arrays.setAll(results, at -> results[at] / (ghosts[at] + 1));
            }
            return results;
        }
    }

    /** Blocks in any order, with gaps, and some of them empty. */
    private static Blocks owners(Random random, int ranks, int scale) {
        long[] counts = new long[ranks];
        long[] offsets = new long[ranks];
        long end = 0;
        for (int rank : shuffled(random, ranks)) {
            counts[rank] = random.nextInt(4) == 0 ? 0 : random.nextInt(scale);
            offsets[rank] = end + random.nextInt(2);
            end = offsets[rank] + counts[rank];
        }
        return Blocks.at(counts, offsets);
    }

    private static int[] shuffled(Random random, int count) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(order, random);
        return order.stream().mapToInt(Integer::intValue).toArray();
    }

    /** A copy of the values, in some kind of memory. */
    private static Span layOut(Random random, double[] values) {
        int n = values.length;
        Span span = switch (random.nextInt(8)) {
            case 0 -> Span.of(Arena.ofAuto().allocate(8L * n), DataType.FLOAT64);
            case 1 -> Span.of(new double[2 * n + 1]).strided(1, n, 1, 2);
            case 2 ->
                Span.concat(
                        Span.of(new double[n / 3]), Span.of(new long[n - n / 3]).as(DataType.FLOAT64));
            case 3 -> Span.of(new double[n]).indexed(shuffled(random, n));
            case 4 -> Span.of(new double[3 * n]).box(new int[] {n, 3}, new int[] {0, 1}, new int[] {n, 1});
            case 5 -> Span.of(new long[n]).as(DataType.FLOAT64);
            default -> Span.of(new double[n + 3]).slice(2, n);
        };
        Span.of(values).copyTo(span);
        return span;
    }

    private static double[] read(Span span) {
        double[] values = new double[(int) span.count()];
        span.copyTo(Span.of(values));
        return values;
    }
}
