package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.ByteLayout;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.SpanAccess;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Random layouts, each against the plain list of the bytes that it names. */
@Timeout(120)
@SuppressWarnings("ArrayRecordComponent") // The records are never compared.
@Tag("slow")
class ByteLayoutTest {
    private record Described(ByteLayout layout, int[] places) {
        int lowest() {
            return IntStream.of(places).min().orElse(0);
        }

        int reach() {
            return IntStream.of(places).max().orElse(-1) + 1 - lowest();
        }
    }

    /** A span, and where in its memory each of its bytes lies. */
    private record Mapped(Span span, int[] places) {
        Mapped select(int origin, Described described) {
            return new Mapped(
                    span.select(origin, described.layout),
                    IntStream.of(described.places)
                            .map(at -> places[origin + at])
                            .toArray());
        }

        Mapped slice(int from, int length) {
            return new Mapped(span.slice(from, length), Arrays.copyOfRange(places, from, from + length));
        }

        Region region() {
            return SpanAccess.regionOf(span);
        }

        BitSet named() {
            BitSet named = new BitSet();
            IntStream.of(places).forEach(named::set);
            return named;
        }
    }

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void anyPartIsCopiedBothWaysInEveryKindOfMemory() {
        for (int round = 0; round < 2500; round++) {
            try (Arena arena = round % 4 == 0 ? Arena.ofShared() : Arena.ofConfined()) {
                Described described = describe(1 << random.nextInt(4), 3, 1 << random.nextInt(6, 16));
                MemorySegment memory = memory(arena, described.reach() + 8);
                boolean readOnly = random.nextInt(10) == 0;
                Mapped selected = cutAgain(whole(readOnly ? memory.asReadOnly() : memory)
                        .select((random.nextInt(8) == 0 ? 3 : 8) - described.lowest(), described));
                int from = random.nextBoolean() ? 0 : random.nextInt(selected.places.length + 1);
                int length = selected.places.length - from;
                length = random.nextBoolean() ? length : random.nextInt(length + 1);

                MemorySegment otherMemory = memory(arena, 2 * length + 8);
                Mapped other = random.nextInt(3) > 0
                        ? whole(otherMemory).slice(random.nextInt(8), length)
                        : whole(otherMemory).select(0, repeat(run(1), length, 2));
                checkCopy(selected, memory, from, other, otherMemory, 0, length);
                if (!readOnly && !selected.region().repeats()) {
                    checkCopy(other, otherMemory, 0, selected, memory, from, length);
                }
            }
        }
    }

    @Test
    void overlapIsExact() {
        int[] outcomes = new int[4];
        for (int round = 0; round < 6000; round++) {
            int grain = 1 << random.nextInt(4);
            Described first = describe(grain, 3, 1 << random.nextInt(4, 12));
            Described second = random.nextBoolean() ? first : describe(grain, 3, 1 << random.nextInt(4, 12));
            MemorySegment memory = MemorySegment.ofArray(new long[Math.max(first.reach(), second.reach()) / 8 + 9]);
            Mapped whole = whole(memory);
            Mapped one = cutAgain(whole.select(grain * random.nextInt(8) - first.lowest(), first));
            Mapped other = cutAgain((round % 8 == 0 ? whole(memory.asReadOnly()) : whole)
                    .select(grain * random.nextInt(8) - second.lowest(), second));
            boolean repeats = one.named().cardinality() < one.places.length;
            boolean overlaps = one.named().intersects(other.named());
            assertThat(one.region().repeats()).as("round %d", round).isEqualTo(repeats);
            assertThat(one.region().overlaps(other.region()))
                    .as("round %d", round)
                    .isEqualTo(overlaps);
            assertThat(other.region().overlaps(one.region()))
                    .as("round %d", round)
                    .isEqualTo(overlaps);
            if (round % 8 != 0) {
                assertThat(SpanAccess.regionOf(Span.concat(one.span, other.span))
                                .repeats())
                        .as("round %d", round)
                        .isEqualTo(repeats || overlaps || other.named().cardinality() < other.places.length);
            }
            outcomes[(repeats ? 2 : 0) + (overlaps ? 1 : 0)]++;
        }
        assertThat(IntStream.of(outcomes)).allMatch(times -> times > 100);
    }

    @Test
    void fewRunsScatteredOverMuchMemoryAreCheckedExactly() {
        Span all = Span.of(new byte[1 << 22]);
        for (int round = 0; round < 200; round++) {
            Described one = scattered();
            Described other = scattered();
            BitSet named = new Mapped(all, one.places).named();
            Region region = SpanAccess.regionOf(all.select(0, one.layout));
            assertThat(region.repeats()).isEqualTo(named.cardinality() < one.places.length);
            assertThat(region.overlaps(SpanAccess.regionOf(all.select(0, other.layout))))
                    .isEqualTo(IntStream.of(other.places).anyMatch(named::get));
        }
    }

    @Test
    void columnsRepeatExactlyWhenTheyRunIntoEachOther() {
        Mapped whole =
                new Mapped(Span.of(new byte[400]), IntStream.range(0, 400).toArray());
        for (int round = 0; round < 3000; round++) {
            Described column = repeat(run(random.nextInt(1, 4)), random.nextInt(2, 5), random.nextInt(-20, 21));
            Mapped matrix = whole.select(200, repeat(column, random.nextInt(2, 7), random.nextInt(-5, 6)));
            assertThat(matrix.region().repeats()).isEqualTo(matrix.named().cardinality() < matrix.places.length);
        }
    }

    /** Compared in pairs, so many would not finish. */
    @Test
    void manyColumnsInAnyOrderAreReceivedInto() {
        int columns = 200_000;
        int[] matrix = new int[3 * columns];
        List<Integer> order =
                new ArrayList<>(IntStream.range(1, columns).boxed().toList());
        Collections.shuffle(order, new Random(1));
        List<Span> parts = new ArrayList<>();
        order.forEach(column -> parts.add(Span.of(matrix).strided(column, 2 + column % 2, 1, columns)));
        Span all = Span.concat(parts);
        Span.of(new int[] {7}).strided(0, all.count(), 1, 0).copyTo(all);
        assertThat(IntStream.of(matrix).sum()).isEqualTo(7 * all.count());
        Span readOnly = Span.of(MemorySegment.ofArray(matrix).asReadOnly(), DataType.INT32);
        assertThat(SpanAccess.regionOf(all)
                        .overlaps(SpanAccess.regionOf(
                                Span.concat(Collections.nCopies(200, readOnly.strided(0, 3, 1, columns))))))
                .isFalse();
        assertThat(SpanAccess.regionOf(Span.concat(all, Span.of(matrix).slice(columns + 5, 1)))
                        .repeats())
                .isTrue();
    }

    @Test
    void itsSizeDoesNotDependOnTheCount() {
        ByteLayout struct = ByteLayout.of(new long[] {0, 8}, new ByteLayout[] {ByteLayout.run(4), ByteLayout.run(8)});
        Span unmapped = Span.of(RawMemory.ALL, DataType.UINT8);
        Span structs = unmapped.select(0, struct.repeated(1L << 50, 16));
        Region region = SpanAccess.regionOf(structs.slice(5, structs.count() - 10));
        assertThat(region.bytes()).isEqualTo((12L << 50) - 10);
        assertThat(region.repeats()).isFalse();
        assertThat(region.overlaps(SpanAccess.regionOf(unmapped.strided(4, 1L << 50, 4, 16))))
                .isFalse();
        assertThat(region.overlaps(SpanAccess.regionOf(unmapped.strided(5, 1L << 50, 4, 16))))
                .isTrue();
    }

    @Test
    void deepNestingWorksUpToAStatedLimit() {
        int[] numbers = IntStream.range(0, 20_000).toArray();
        Span nested = Span.of(numbers).strided(0, 10_000, 1, 2);
        for (int level = 0; level < 3000; level++) {
            nested = Span.concat(
                    nested.slice(1, nested.count() - 1), Span.of(numbers).slice(level, 1));
        }
        int[] ends = new int[2];
        nested.strided(0, 2, 1, 9999).copyTo(Span.of(ends));
        assertThat(ends).containsExactly(6000, 2999);

        Span[] deepest = {Span.of(numbers)};
        assertThatThrownBy(() -> {
                    for (int level = 0; level < 5000; level++) {
                        long half = (deepest[0].count() - 1) / 2;
                        deepest[0] = deepest[0].strided(0, 2, half, half + 1);
                    }
                })
                .hasMessageContaining("nested over 256 deep");
        int[] content = new int[(int) deepest[0].count()];
        deepest[0].copyTo(Span.of(content));
        assertThat(content).isSorted().doesNotHaveDuplicates();
        assertThatThrownBy(() -> deepest[0].copyTo(deepest[0])).hasMessageContaining("overlaps");
    }

    @Test
    void booleansAreReducedAndOnlyWhatArrivesIsWritten() {
        Jobs.run(2, world -> {
            boolean[] flags = {world.rank() == 0, false, true, world.rank() == 1};
            world.allReduce(Span.of(flags), Span.of(flags), ReduceOp.OR);
            assertThat(flags).containsExactly(true, false, true, true);
            world.sendRecv(
                    Span.of(new boolean[1]), world.rank(), 0, Span.of(flags).strided(0, 2, 1, 2), world.rank(), 0);
            assertThat(flags).containsExactly(false, false, true, true);
            assertThatThrownBy(() ->
                            Span.of(flags).slice(0, 2).copyTo(Span.of(flags).slice(1, 2)))
                    .hasMessageContaining("overlaps");
        });
    }

    @Test
    void badLayoutsAreRefused() {
        Span ints = Span.of(new int[4]);
        ByteLayout word = ByteLayout.run(4);
        assertThatThrownBy(() -> ints.select(0, word.repeated(2, -4))).hasMessageContaining("does not lie within");
        assertThatThrownBy(() -> ints.select(13, word)).hasMessageContaining("does not lie within");
        assertThatThrownBy(() -> ints.select(0, ByteLayout.run(2).repeated(2, 8)))
                .hasMessageContaining("whole number of INT32");
        assertThatThrownBy(() -> word.repeated(Long.MAX_VALUE, 8)).hasMessageContaining("2^63");
        assertThatThrownBy(() -> word.repeated(-1, 8)).hasMessageContaining("count is -1");
        assertThatThrownBy(() -> ByteLayout.of(new long[1], new ByteLayout[1]))
                .hasMessageContaining("parts[0] is null");
        assertThatThrownBy(() -> ByteLayout.of(new long[2], new ByteLayout[] {word}))
                .hasMessageContaining("one length");
        Jobs.run(
                1,
                world -> assertThatThrownBy(() -> world.allReduce(ints, ints.byteSwapped(), ReduceOp.SUM))
                        .hasMessageContaining("without being in place"));
    }

    private void checkCopy(
            Mapped from,
            MemorySegment fromMemory,
            int fromAt,
            Mapped to,
            MemorySegment toMemory,
            int toAt,
            int length) {
        byte[] source = scramble(fromMemory);
        byte[] expected = scramble(toMemory);
        for (int i = 0; i < length; i++) {
            expected[to.places[toAt + i]] = source[from.places[fromAt + i]];
        }
        Region.copy(from.region(), fromAt, to.region(), toAt, length);
        assertThat(Arrays.mismatch(toMemory.toArray(ValueLayout.JAVA_BYTE), expected))
                .isEqualTo(-1);
    }

    private byte[] scramble(MemorySegment memory) {
        byte[] noise = new byte[(int) memory.byteSize()];
        random.nextBytes(noise);
        memory.copyFrom(MemorySegment.ofArray(noise));
        return noise;
    }

    private MemorySegment memory(Arena arena, int minBytes) {
        int words = minBytes / 8 + 1;
        return switch (random.nextInt(9)) {
            case 0 -> MemorySegment.ofArray(new byte[8 * words + 3]).asSlice(3);
            case 1 -> MemorySegment.ofArray(new short[4 * words]);
            case 2 -> MemorySegment.ofArray(new char[4 * words]);
            case 3 -> MemorySegment.ofArray(new int[2 * words]);
            case 4 -> MemorySegment.ofArray(new float[2 * words]);
            case 5 -> MemorySegment.ofArray(new long[words]);
            case 6 -> MemorySegment.ofArray(new double[words]);
            default -> arena.allocate(8L * words);
        };
    }

    /** Now and then in the other byte order, or in two parts that have changed places. */
    private Mapped whole(MemorySegment memory) {
        int bytes = (int) memory.byteSize();
        Span span = Span.of(memory, DataType.UINT8);
        int choice = random.nextInt(16);
        if (choice < 3) {
            DataType type =
                    List.of(DataType.INT16, DataType.INT32, DataType.INT64).get(choice);
            return new Mapped(
                    span.as(type).byteSwapped().as(DataType.UINT8),
                    IntStream.range(0, bytes)
                            .map(at -> at ^ (type.byteSize() - 1))
                            .toArray());
        }
        int cut = choice == 3 ? random.nextInt(bytes) : 0;
        return new Mapped(
                Span.concat(span.slice(cut, bytes - cut), span.slice(0, cut)),
                IntStream.range(0, bytes).map(at -> (at + cut) % bytes).toArray());
    }

    private Mapped cutAgain(Mapped mapped) {
        int length = mapped.places.length;
        int from = random.nextInt(length + 1);
        int stride = random.nextInt(1, 12);
        return switch (random.nextInt(6)) {
            case 0 -> cutAgain(mapped.slice(from, random.nextInt(length - from + 1)));
            case 1 -> mapped.select(0, repeat(run(1 + random.nextInt(stride)), length / stride, stride));
            default -> mapped;
        };
    }

    /** It names about so many bytes at most. */
    private Described describe(int grain, int depth, int maxBytes) {
        int count = 1 + random.nextInt(Math.min(1 << random.nextInt(1, 9), Math.max(1, maxBytes / grain)));
        int choice = depth == 0 ? 0 : random.nextInt(7);
        if (choice == 0) {
            return run(grain
                    * (random.nextInt(40) == 0 ? random.nextInt(Math.min(100, maxBytes) + 1) : random.nextInt(1, 4)));
        }
        Described part = describe(grain, depth - 1, maxBytes / count);
        if (choice < 4) {
            int stride = random.nextInt(4) == 0 ? grain * random.nextInt(8) : part.reach() + grain * random.nextInt(6);
            return repeat(part, count, random.nextInt(4) == 0 ? -stride : stride);
        }
        List<Described> parts = new ArrayList<>();
        long[] offsets = new long[count];
        boolean mayOverlap = random.nextInt(6) == 0;
        for (int i = 0, end = 0; i < count; i++) {
            parts.add(choice == 4 ? part : describe(grain, random.nextInt(choice == 5 ? 1 : depth), maxBytes / count));
            end += grain * random.nextInt(mayOverlap ? -3 : 0, 4);
            offsets[i] = (long) end - parts.get(i).lowest();
            end += parts.get(i).reach();
        }
        for (int i = random.nextBoolean() ? count : 1; i < count; i++) {
            int other = random.nextInt(i);
            Collections.swap(parts, i, other);
            long offset = offsets[i];
            offsets[i] = offsets[other];
            offsets[other] = offset;
        }
        return list(offsets, parts);
    }

    private Described scattered() {
        return list(
                random.longs(300, 0, (1 << 22) - 100).toArray(),
                random.ints(300, 1, 100).mapToObj(ByteLayoutTest::run).toList());
    }

    private static Described run(int bytes) {
        return new Described(ByteLayout.run(bytes), IntStream.range(0, bytes).toArray());
    }

    private static Described repeat(Described part, int count, int stride) {
        int[] places = new int[count * part.places.length];
        Arrays.setAll(places, i -> i / part.places.length * stride + part.places[i % part.places.length]);
        return new Described(part.layout.repeated(count, stride), places);
    }

    private static Described list(long[] offsets, List<Described> parts) {
        return new Described(
                ByteLayout.of(offsets, parts.stream().map(Described::layout).toArray(ByteLayout[]::new)),
                IntStream.range(0, offsets.length)
                        .flatMap(i -> IntStream.of(parts.get(i).places).map(at -> at + (int) offsets[i]))
                        .toArray());
    }
}
