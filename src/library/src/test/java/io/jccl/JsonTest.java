package io.jccl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.jccl.api.Codec;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@code Codec.json} takes and refuses, and that each refusal's cure works. */
@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable", "JavaUtilDate"}) // Users have such classes.
class JsonTest {
    record Point(double x, int y) {}

    record Box<T>(T content) {}

    record Chain(Chain next) {}

    static class Animal {
        double weight;
    }

    static final class Dog extends Animal {
        private String name = "Rex";
    }

    private static <T> T copy(Class<T> type, T value) {
        return Codec.json(type).decode(Codec.json(type).encode(value));
    }

    private static <T> void assertArrives(Class<T> type, T value) {
        assertThat(copy(type, value))
                .hasSameClassAs(value)
                .usingRecursiveComparison()
                .isEqualTo(value);
    }

    private static <T> void assertRefused(Class<T> type, T value, String... words) {
        assertThatThrownBy(() -> Codec.json(type).encode(value))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(words);
    }

    @Test
    void ordinaryValuesAreOrdinaryJson() {
        record Batch(List<Point> points, Map<String, Long> counts) {}
        assertThat(new String(
                        Codec.json(Batch.class).encode(new Batch(List.of(new Point(1.5, 2)), Map.of("a", 5L))), UTF_8))
                .isEqualTo("{\"points\":[{\"x\":1.5,\"y\":2}],\"counts\":{\"a\":5}}");
    }

    @Test
    void aSubclassNeedsToBeDeclared() {
        Dog dog = new Dog();
        dog.weight = 7.5;
        assertRefused(Animal.class, dog, "Animal is a", "Dog", "name", "sealed");
        assertArrives(Dog.class, dog);
    }

    @Test
    void aGenericRecordNeedsItsTypeArguments() {
        record Holder(Box<Point> box) {}
        Box<Point> box = new Box<>(new Point(1, 2));
        assertRefused(Box.class, box, "Box.content is a", "Point", "component of a record");
        assertThat(copy(Holder.class, new Holder(box)).box()).isEqualTo(box);
        assertThat(copy(Box.class, new Box<>(5L))).isEqualTo(new Box<>(5L));
    }

    @Test
    void arraysKeepTheirClass() {
        record Arrays(Object any, Number[] numbers, char[] chars, byte[] bytes, Box<float[]>[] boxes) {}
        @SuppressWarnings({"unchecked", "rawtypes"})
        Box<float[]>[] boxes = new Box[] {new Box<>(new float[] {-0f, 0.1f}), null};
        Arrays value = new Arrays(
                new boolean[][] {{true}, {}}, new Long[] {1L, null}, new char[] {'\uDC00'}, new byte[] {-1}, boxes);
        assertArrives(Arrays.class, value);
        assertThat(copy(Arrays.class, value).numbers()).isInstanceOf(Long[].class);
        assertArrives(Point[].class, new Point[] {new Point(1, 2)});
        assertThat(copy(int.class, 5)).isEqualTo(5);
    }

    @Test
    void theJdksOtherValuesArrive() {
        record Others(
                URI uri, Path path, Locale locale, Date date, EnumSet<TimeUnit> none, EnumMap<TimeUnit, Long> some) {}
        record Loose(Deque<Long> deque, Collection<Long> view) {}
        Others others = new Others(
                URI.create("a:b"),
                Path.of("/a"),
                Locale.UK,
                new Date(-5),
                EnumSet.noneOf(TimeUnit.class),
                new EnumMap<>(Map.of(TimeUnit.DAYS, 1L)));
        assertThat(copy(Others.class, others)).isEqualTo(others);
        Loose loose = copy(
                Loose.class,
                new Loose(new ArrayDeque<>(List.of(2L, 1L)), Map.of("a", 3L).values()));
        assertThat(loose.deque()).isInstanceOf(ArrayDeque.class).containsExactly(2L, 1L);
        assertThat(loose.view()).containsExactly(3L);
        assertRefused(Box.class, new Box<>(new IdentityHashMap<>()), "Box.content", "HashMap");
    }

    @Test
    void aComparatorIsNeverLostFromASortedType() {
        record Sorted(SortedSet<String> names) {}
        record Ordered(Set<String> names) {}
        SortedSet<String> names = new TreeSet<>(Comparator.comparingInt(String::length));
        names.addAll(List.of("aaa", "z"));
        assertRefused(Sorted.class, new Sorted(names), "Sorted.names has a comparator", "Set");
        assertThat(copy(Ordered.class, new Ordered(names)).names()).containsExactly("z", "aaa");
    }

    @Test
    void aConstructorMayCopyButNotChange() {
        record Copying(Set<Integer> numbers) {
            Copying {
                numbers = Set.copyOf(numbers);
            }
        }
        record Doubling(int n) {
            Doubling {
                n *= 2;
            }
        }
        record Outer(Doubling inner) {}
        for (int size = 0; size < 30; size++) {
            Copying copying = new Copying(new HashSet<>(
                    IntStream.range(0, size).mapToObj(i -> 31 * i * i).toList()));
            assertThat(copy(Copying.class, copying)).isEqualTo(copying);
        }
        assertRefused(Outer.class, new Outer(new Doubling(1)), "Outer.inner.n would arrive changed");
    }

    static final class Bean {
        private final Object lock = new Object();
        private double radius;
        private transient double area;

        @JsonIgnore
        private final Thread owner = Thread.currentThread();

        public void setRadius(double radius) {
            this.radius = radius;
            area = radius * radius;
        }
    }

    static final class Range {
        private final int high;
        private final int low;

        @JsonCreator
        Range(@JsonProperty("low") int low, @JsonProperty("high") int high) {
            assertThat(low).isLessThan(high);
            this.low = low;
            this.high = high;
        }
    }

    static final class Names extends ArrayList<Point> {
        private static final long serialVersionUID = 1;
    }

    static final class Titled extends ArrayList<String> {
        private static final long serialVersionUID = 1;
        String title = "lost in a plain list";
    }

    @Test
    void aCollectionWithFieldsOfItsOwnIsRefused() {
        record Lines(List<String> lines) {}
        assertRefused(Lines.class, new Lines(new Titled()), "Lines.lines", "title", "extend nothing");
        assertRefused(Titled.class, new Titled(), "title", "extend nothing");
    }

    @Test
    void beansAndAnnotatedClassesArrive() {
        Bean bean = new Bean();
        bean.setRadius(3);
        assertThat(copy(Bean.class, bean).area).isEqualTo(9);
        assertArrives(Range.class, new Range(1, 2));
        Names names = new Names();
        names.add(new Point(1, 2));
        assertThat(copy(Names.class, names)).isEqualTo(names);
    }

    static final class Counted {
        transient int count;

        @Override
        public boolean equals(Object other) {
            return other instanceof Counted counted && counted.count == count;
        }

        @Override
        public int hashCode() {
            return count;
        }
    }

    @Test
    void aTransientFieldThatEqualsNeedsIsRefused() {
        Counted counted = new Counted();
        counted.count = 1;
        assertRefused(Counted.class, counted, "without [count]");
    }

    @Test
    void cyclesAndTooDeepValuesAreRefused() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(new Box<>(cycle));
        assertRefused(Box.class, new Box<>(cycle), "Box.content[0].content refers to", "cycles");
        Chain chain = null;
        Object tagged = 5L;
        for (int depth = 0; depth < 1000; depth++) {
            chain = new Chain(chain);
            tagged = new Box<>(tagged);
        }
        assertThat(Codec.json(Chain.class).encode(copy(Chain.class, chain))).hasSize(9 * 1000 + 4);
        assertThat(copy(Box.class, (Box<?>) tagged).content()).isInstanceOf(Box.class);
        assertRefused(Chain.class, new Chain(chain), "Chain.next.next", "1000 deep");
    }

    @Test
    void jacksonsLimitsDoNotApply() {
        Box<?> box = new Box<>(Map.of("k".repeat(60_000), BigInteger.TEN.pow(2000), "text", "t".repeat(20_000_001)));
        assertThat(copy(Box.class, box).equals(box)).isTrue();
    }

    @Test
    void theBytesChooseNoOtherClass() {
        for (String json : List.of(
                "{\"content\":{\"class java.util.Random\":{}}}",
                "{\"content\":{\"class " + Dog.class.getName() + "\":{}}}",
                "{\"content\":{\"class java.lang.Class\":\"java.util.Random\"}}",
                "{\"content\":" + "[".repeat(100_000),
                "{\"other\":1}",
                "{\"content\":1} 2",
                "null",
                "")) {
            assertThatThrownBy(() -> Codec.json(Box.class).decode(json.getBytes(UTF_8)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageStartingWith("bytes is not the JSON of a Box");
        }
    }
}
