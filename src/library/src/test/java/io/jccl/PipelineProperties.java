package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.Operations;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;
import io.jccl.support.Algorithms;
import io.jccl.support.Case;
import io.jccl.support.ChaosTransport;
import io.jccl.support.Jobs;
import io.jccl.support.Style;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

/** Calls in flight together give the results of call order, whatever they share and however each rank starts them. */
@Tag("slow")
class PipelineProperties {
    private static final int CALLS = 150;
    private static final int POOL_COUNT = 60_000;

    /** A call on stretches of a pool that every rank has. Stretches of different calls may overlap in any way. */
    private record Step(Collective collective, int sendAt, int recvAt, int count, int root) {
        static Step random(int ranks, SplittableRandom random) {
            Collective collective = Case.pick(
                    List.of(
                            Collective.ALL_REDUCE,
                            Collective.BROADCAST,
                            Collective.ALL_TO_ALL,
                            Collective.SCAN,
                            Collective.REDUCE,
                            Collective.BARRIER),
                    random);
            int count = ranks * (random.nextInt(12) == 0 ? random.nextInt(3000) : random.nextInt(20));
            // Mostly within a small part of the pool, so that calls often depend on each other.
            int reach = random.nextBoolean() ? 300 : POOL_COUNT - 2 * count - 50;
            int lower = random.nextInt(reach);
            int upper = random.nextInt(3) == 0 ? lower : lower + count + random.nextInt(50);
            boolean upwards = random.nextBoolean();
            return new Step(collective, upwards ? lower : upper, upwards ? upper : lower, count, random.nextInt(ranks));
        }

        Object start(Operations<?> calls, Span pool) {
            Span send = pool.slice(sendAt, count);
            Span recv = pool.slice(recvAt, count);
            return switch (collective) {
                case ALL_REDUCE -> calls.allReduce(send, recv, ReduceOp.SUM);
                case BROADCAST -> calls.broadcast(recv, root);
                case ALL_TO_ALL -> calls.allToAll(send, recv);
                case SCAN -> calls.scan(send, recv, ReduceOp.SUM);
                case REDUCE -> calls.reduce(send, recv, ReduceOp.SUM, root);
                default -> calls.barrier();
            };
        }

        void applyTo(int[][] pools) {
            int from = collective == Collective.BROADCAST ? recvAt : sendAt;
            int[][] inputs = Stream.of(pools)
                    .map(pool -> Arrays.copyOfRange(pool, from, from + count))
                    .toArray(int[][]::new);
            int block = count / pools.length;
            for (int rank = 0; rank < pools.length; rank++) {
                boolean writes = collective != Collective.BARRIER && (collective != Collective.REDUCE || rank == root);
                for (int i = 0; writes && i < count; i++) {
                    int index = i;
                    pools[rank][recvAt + i] = switch (collective) {
                        case BROADCAST -> inputs[root][i];
                        case ALL_TO_ALL -> inputs[i / block][rank * block + i % block];
                        default ->
                            Stream.of(inputs)
                                    .limit(collective == Collective.SCAN ? rank + 1 : pools.length)
                                    .mapToInt(input -> input[index])
                                    .sum();
                    };
                }
            }
        }
    }

    @Property(seed = "20241226", tries = 60, shrinking = ShrinkingMode.OFF)
    void resultsAreThoseOfCallOrder(@ForAll @IntRange(min = 2, max = 5) int ranks, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Config config = Jobs.DEADLINE
                .with("shm", random.nextBoolean() ? "on" : "off")
                .with("algorithm", random.nextBoolean() ? "auto" : Case.pick(Algorithms.names(), random))
                .with("chunk", Case.pick(List.of("auto", "auto", "2K"), random))
                .with("channels", Case.pick(List.of("auto", "auto", "3"), random));
        int hosts = random.nextInt(1, 3);
        List<Step> steps =
                Stream.generate(() -> Step.random(ranks, random)).limit(CALLS).toList();
        int[][] expected =
                IntStream.range(0, ranks).mapToObj(rank -> pool(seed, rank)).toArray(int[][]::new);
        steps.forEach(step -> step.applyTo(expected));
        ThreadJob.run(
                ChaosTransport.connect(ranks, seed, 3),
                rank -> Settings.resolve(config.with("host", "h" + rank % hosts)),
                world -> {
                    SplittableRandom own = new SplittableRandom(seed + world.rank() + 1);
                    Span pool = Span.of(pool(seed, world.rank()));
                    if (own.nextBoolean()) {
                        pool = Span.of(
                                Arena.ofAuto().allocate(4L * POOL_COUNT).copyFrom(pool.segment()), DataType.INT32);
                    }
                    run(world, steps, pool, own);
                    assertThat(Arrays.mismatch(pool.segment().toArray(ValueLayout.JAVA_INT), expected[world.rank()]))
                            .isEqualTo(-1);
                });
    }

    private static int[] pool(long seed, int rank) {
        return new SplittableRandom(31 * seed + rank).ints(POOL_COUNT).toArray();
    }

    /** Requests are left pending across later calls of any style, and must finish in order. */
    private static void run(Communicator world, List<Step> steps, Span pool, SplittableRandom own) {
        List<Request> pending = new ArrayList<>();
        for (int at = 0; at < steps.size(); ) {
            List<Step> batch = steps.subList(at, Math.min(steps.size(), at + own.nextInt(1, 60)));
            at += batch.size();
            switch (Case.pick(List.of(Style.values()), own)) {
                case BLOCKING -> batch.forEach(step -> Style.BLOCKING.run(world, calls -> step.start(calls, pool)));
                case ASYNC -> batch.forEach(step -> pending.add((Request) step.start(world.async(), pool)));
                case PREPARED ->
                    batch.forEach(step -> pending.add(((Prepared) step.start(world.prepare(), pool)).start()));
                case GROUPED -> world.group(calls -> batch.forEach(step -> step.start(calls, pool)));
            }
            if (!pending.isEmpty() && own.nextBoolean()) {
                int awaited = own.nextInt(pending.size());
                pending.get(awaited).await();
                assertThat(pending.subList(0, awaited)).allMatch(request -> ((PendingRequest) request).isDone());
            }
        }
        Request.awaitAll(pending);
    }
}
