package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Codec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random values arrive equal; and with one bad part planted anywhere, the sender refuses and says where it is. */
class JsonProperties {
    private static final Codec<Node> CODEC = Codec.json(Node.class);

    sealed interface Node {}

    enum Leaf implements Node {
        PLAIN,
        WITH_BODY {
            @Override
            public String toString() {
                return "not its name";
            }
        }
    }

    record Empty() implements Node {
        public boolean isEmpty() {
            return true;
        }
    }

    private record Numbers(byte b, short s, char c, int i, long l, float f, double d, BigDecimal decimal)
            implements Node {}

    record Pair<A, B>(A first, B second) implements Node {}

    record Typed(Pair<Long, Optional<Node>> pair, Map<Node, List<Float>> byNode, Set<Short> shorts) implements Node {}

    record Loose(Object anything, Map<String, Object> byName) implements Node {}

    abstract static class Base {
        private final long id;

        Base(long id) {
            this.id = id;
        }
    }

    static final class Plain extends Base implements Node {
        private final String id;
        double[][] grid = {};
        Node[] children = {};

        Plain(long number, String id) {
            super(number);
            this.id = id;
        }

        private List<Object> state() {
            return Arrays.asList(((Base) this).id, id, Arrays.deepToString(grid), Arrays.asList(children));
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Plain plain && state().equals(plain.state());
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(id);
        }
    }

    @Property(seed = "20240602", tries = 1500, shrinking = ShrinkingMode.OFF)
    void valuesArriveEqual(@ForAll long seed) {
        Node value = new Generator(seed).node(4);
        assertThat(CODEC.decode(CODEC.encode(value))).isEqualTo(value);
    }

    @Property(seed = "20240603", tries = 200, shrinking = ShrinkingMode.OFF)
    void aBadPartIsNamedByItsPath(@ForAll long seed) {
        record Stranger(int unknownToTheCodec) {}
        Generator generator = new Generator(seed);
        Object part = generator.oneOf(
                () -> new Stranger(1),
                SplittableRandom::new,
                () -> (Runnable) () -> {},
                () -> String.class,
                () -> new PriorityQueue<String>(Comparator.reverseOrder()));
        String path = "";
        for (int level = generator.random.nextInt(4); level > 0; level--) {
            int way = generator.random.nextInt(3);
            part = List.of(
                            Arrays.asList(generator.any(2), part),
                            Map.of("key", part),
                            new Pair<>(generator.any(2), part))
                    .get(way);
            path = List.of("[1]", ".key", ".second").get(way) + path;
        }
        Node value = new Loose(part, Map.of());
        assertThatThrownBy(() -> CODEC.encode(value))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Node.anything" + path + " ");
    }

    private static final class Generator {
        final SplittableRandom random;

        Generator(long seed) {
            random = new SplittableRandom(seed);
        }

        Node node(int depth) {
            if (depth <= 0) {
                return oneOf(() -> Leaf.PLAIN, () -> Leaf.WITH_BODY, Empty::new, this::numbers);
            }
            return oneOf(
                    () -> new Pair<>(any(depth - 1), any(depth - 1)),
                    () -> new Typed(
                            new Pair<>(
                                    random.nextLong(),
                                    oneOf(() -> null, Optional::empty, () -> Optional.of(node(depth - 1)))),
                            map(() -> node(depth - 1), () -> list(() -> (float) real())),
                            new HashSet<>(list(() -> (short) random.nextInt()))),
                    () -> new Loose(any(depth - 1), map(this::text, () -> any(depth - 1))),
                    () -> plain(depth));
        }

        Object any(int depth) {
            if (depth <= 0) {
                return oneOf(() -> null, this::scalar, this::time, () -> node(0));
            }
            return oneOf(
                    () -> any(0),
                    () -> node(depth),
                    () -> list(() -> any(depth - 1)),
                    () -> new CopyOnWriteArrayList<>(list(() -> any(depth - 1))),
                    () -> Collections.nCopies(2, any(depth - 1)),
                    () -> Collections.unmodifiableSet(new HashSet<>(list(() -> any(depth - 1)))),
                    () -> new TreeSet<>(list(this::text)).reversed(),
                    () -> new TreeMap<>(map(this::real, () -> any(depth - 1))),
                    () -> map(() -> any(depth - 1), () -> any(depth - 1)),
                    () -> Map.entry(text(), node(depth - 1)),
                    () -> Optional.ofNullable(any(depth - 1)));
        }

        private Plain plain(int depth) {
            Plain plain = new Plain(random.nextLong(), text());
            plain.grid = list(() -> new double[] {real(), real()}).toArray(double[][]::new);
            plain.children = list(() -> node(depth - 1)).toArray(Node[]::new);
            return plain;
        }

        private Numbers numbers() {
            long bits = random.nextLong();
            return new Numbers(
                    (byte) bits, (short) bits, (char) bits, (int) bits, bits, (float) real(), real(), decimal());
        }

        private Object scalar() {
            int small = random.nextInt(-3, 6);
            return this.<Object>oneOf(
                    () -> small,
                    () -> (long) small,
                    () -> (short) small,
                    () -> (byte) small,
                    () -> (char) small,
                    () -> (float) real(),
                    () -> BigInteger.valueOf(small),
                    () -> OptionalLong.of(small),
                    () -> new UUID(small, random.nextLong()),
                    random::nextBoolean,
                    this::real,
                    this::text,
                    this::decimal);
        }

        private Object time() {
            LocalDate date = LocalDate.ofEpochDay(random.nextLong(-1L << 38, 1L << 38) >> random.nextInt(40));
            Duration duration = Duration.ofSeconds(random.nextLong() >> random.nextInt(1, 64), random.nextInt());
            // The clocks of Paris go through this hour twice.
            ZonedDateTime twice = Instant.parse("2023-10-29T00:00:00Z")
                    .plusSeconds(random.nextInt(7200))
                    .atZone(ZoneId.of("Europe/Paris"));
            return this.<Object>oneOf(
                    () -> date,
                    () -> duration,
                    () -> twice,
                    twice::getZone,
                    twice::getOffset,
                    twice::toOffsetDateTime,
                    date::getMonth,
                    () -> Year.from(date),
                    () -> YearMonth.from(date),
                    () -> MonthDay.from(date),
                    () -> date.atTime(LocalTime.MIN.plus(duration)).toInstant(ZoneOffset.UTC),
                    () -> Period.of(random.nextInt(), -1, 40));
        }

        private double real() {
            return this.<Double>oneOf(
                    () -> Double.NaN,
                    () -> -0.0,
                    () -> Double.NEGATIVE_INFINITY,
                    () -> 5.0,
                    random::nextGaussian,
                    () -> Double.longBitsToDouble(random.nextLong()));
        }

        private BigDecimal decimal() {
            return BigDecimal.valueOf(100L * random.nextInt(-2, 3), random.nextInt(-12, 12));
        }

        private String text() {
            return oneOf(
                    () -> "NaN",
                    () -> "class java.lang.Long",
                    () -> "a\"\\\n\0",
                    () -> "é😀",
                    () -> "",
                    () -> "k" + random.nextInt(9),
                    () -> random.ints(3, 0, 1 << 16)
                            .mapToObj(unit -> String.valueOf((char) unit))
                            .collect(Collectors.joining()),
                    () -> "\uD800");
        }

        private <T> List<T> list(Supplier<T> element) {
            return new ArrayList<>(IntStream.range(0, random.nextInt(4))
                    .mapToObj(_ -> element.get())
                    .toList());
        }

        private <K, V> Map<K, V> map(Supplier<K> key, Supplier<V> value) {
            Map<K, V> map = new HashMap<>();
            list(key).forEach(each -> map.put(each, value.get()));
            return map;
        }

        @SafeVarargs
        final <T> T oneOf(Supplier<? extends T>... choices) {
            return choices[random.nextInt(choices.length)].get();
        }
    }
}
