package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Plan;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.plan.ProvedPlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The repository's own plans, a corpus of real ones if there is one, and a check of a plan's numbers. */
public final class Plans {
    public static final Path OWN = Path.of("src/test/resources/plans");

    private Plans() {}

    /** The folder that {@code PLAN_CORPUS} names, with {@code expected.tsv} at its top. Skips the test without one. */
    public static Path corpus() {
        Path corpus = Path.of(System.getenv().getOrDefault("PLAN_CORPUS", ""));
        assumeTrue(Files.exists(corpus.resolve("expected.tsv")), "skipped: PLAN_CORPUS names no corpus of plans");
        return corpus;
    }

    public static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    /** Runs it several times over, on random types, kinds of memory and styles of call. */
    public static void check(Communicator world, Plan plan, long seed) {
        ProvedPlan proved = (ProvedPlan) plan;
        SplittableRandom common = new SplittableRandom(seed);
        SplittableRandom own = new SplittableRandom(seed + world.rank() + 1);
        for (long wanted : List.of(1L, 3000L, 3000L, 400_000L / world.size())) {
            // Rounding after every step, only short sums of halves would be exact.
            DataType type = Case.pick(
                    Stream.of(DataType.values())
                            .filter(each -> each != DataType.BFLOAT16 || world.size() <= 8)
                            .toList(),
                    common);
            long chunkCount = proved.nearestCounts(wanted, type).getLast() / proved.largerChunks();
            Memory memory = Case.pick(List.of(Memory.values()), own);
            Style style = memory == Memory.CONFINED_ARENA ? Style.BLOCKING : Case.pick(List.of(Style.values()), own);
            long dataSeed = common.nextLong();
            IntFunction<byte[]> inputOf =
                    rank -> Serial.data(type, (int) chunkCount * proved.inputChunks(), dataSeed + rank);
            byte[] input = inputOf.apply(world.rank());
            byte[] expected = expected(proved, type, world.rank(), inputOf);
            try (Arena arena = memory.newArena()) {
                Memory.Guarded first = memory.holding(new byte[Math.max(input.length, expected.length)], type, arena);
                Memory.Guarded second = plan.inPlace()
                        ? first
                        : memory.holding(new byte[(int) first.span().segment().byteSize()], type, arena);
                Span send = partOf(first.span(), input.length, world.rank());
                Span recv = partOf(second.span(), expected.length, world.rank());
                send.segment().copyFrom(MemorySegment.ofArray(input));
                if (wanted == 3000 && own.nextBoolean()) {
                    List<Scattered> twins = Stream.of(first, second)
                            .distinct()
                            .map(flat -> new Scattered(type, flat.span().count(), own, arena))
                            .toList();
                    twins.getLast().fillFrom(second.span());
                    twins.getFirst().fillFrom(first.span());
                    style.run(
                            world,
                            calls -> calls.execute(
                                    plan,
                                    partOf(twins.getFirst().span(), input.length, world.rank()),
                                    partOf(twins.getLast().span(), expected.length, world.rank())));
                    twins.getLast().emptyInto(second.span());
                } else {
                    style.run(world, calls -> calls.execute(plan, send, recv));
                }
                assertThat(recv.segment().mismatch(MemorySegment.ofArray(expected)))
                        .as("first wrong byte of %s on %s", plan, send)
                        .isEqualTo(-1);
                assertThat(plan.inPlace() || send.segment().mismatch(MemorySegment.ofArray(input)) < 0)
                        .as("send is unchanged")
                        .isTrue();
                second.assertMarginsIntact();
            }
        }
    }

    private static Span partOf(Span whole, int bytes, int rank) {
        long count = bytes / whole.type().byteSize();
        return whole.slice(count == whole.count() ? 0 : rank * count, count);
    }

    private static byte[] expected(ProvedPlan plan, DataType type, int rank, IntFunction<byte[]> inputOf) {
        List<byte[]> inputs = IntStream.range(0, plan.ranks()).mapToObj(inputOf).toList();
        UnaryOperator<byte[]> ownPart = all ->
                Arrays.copyOfRange(all, all.length / plan.ranks() * rank, all.length / plan.ranks() * (rank + 1));
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        switch (plan.collective()) {
            case "allreduce" -> result.writeBytes(Serial.reduce(type, ReduceOp.SUM, inputs));
            case "reducescatter" ->
                result.writeBytes(Serial.reduce(
                        type, ReduceOp.SUM, inputs.stream().map(ownPart).toList()));
            case "allgather" -> inputs.forEach(result::writeBytes);
            case "alltoall" -> inputs.stream().map(ownPart).forEach(result::writeBytes);
            case "sendrecv" -> result.writeBytes(inputs.get((rank + plan.ranks() - 1) % plan.ranks()));
            default -> result.writeBytes(inputs.get(plan.origin()));
        }
        return result.toByteArray();
    }
}
