package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.ByteLayout;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IndexedSpanTest {
    private static int[] read(Span span) {
        int[] values = new int[(int) span.count()];
        span.copyTo(Span.of(values));
        return values;
    }

    @Test
    void copiesItsIndicesAndComposes() {
        int[] indices = {5, 0, 3, 3, 1, 4};
        Span picked = Span.of(new int[] {10, 11, 12, 13, 14, 15}).indexed(indices);
        Arrays.fill(indices, 0);
        assertThat(read(picked)).containsExactly(15, 10, 13, 13, 11, 14);
        assertThat(read(picked.strided(0, 3, 1, 2))).containsExactly(15, 13, 11);
        assertThat(read(picked.box(new int[] {2, 3}, new int[] {0, 1}, new int[] {2, 2})))
                .containsExactly(10, 13, 11, 14);
        assertThat(read(Span.concat(picked.slice(4, 2), picked.indexed(new int[] {1, 0}))))
                .containsExactly(11, 14, 10, 15);
    }

    @Test
    void refusesBadIndicesAndRepeatsInATarget() {
        Span five = Span.of(new int[5]);
        assertThatThrownBy(() -> five.indexed(new int[] {0, 5})).hasMessageContaining("indices[1] is 5");
        assertThatThrownBy(() -> five.indexed(new int[] {-1})).hasMessageContaining("indices[0] is -1");
        assertThatThrownBy(() -> five.indexed(null)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Span.of(new int[3]).copyTo(five.indexed(new int[] {4, 1, 4})))
                .hasMessageContaining("names an element twice");
    }

    /** A quadratic check would not end. */
    @Test
    void longInterleavedListsAreToldApart() {
        Span all = Span.of(IntStream.range(0, 1 << 21).toArray());
        int[] evens = new Random(1)
                .ints(1 << 19, 0, 1 << 20)
                .distinct()
                .map(i -> 2 * i)
                .toArray();
        int[] odds = IntStream.of(evens).map(i -> i + 1).toArray();
        all.indexed(evens).copyTo(all.indexed(odds));
        assertThat(read(all.indexed(odds))).isEqualTo(evens);
        odds[odds.length - 1] = evens[0];
        assertThatThrownBy(() -> all.indexed(evens).copyTo(all.indexed(odds))).hasMessageContaining("overlaps");
    }

    @Test
    void listsThatWereApartAreComparedAgainAtAnotherDistance() {
        ByteLayout[] words = {ByteLayout.run(4), ByteLayout.run(4), ByteLayout.run(4)};
        ByteLayout one = ByteLayout.of(new long[] {0, 8, 32}, words);
        ByteLayout other = ByteLayout.of(new long[] {0, 16, 24}, words);
        Span all = Span.of(new int[12]);
        all.select(0, one).copyTo(all.select(4, other));
        assertThatThrownBy(() -> all.select(0, one).copyTo(all.select(8, other)))
                .hasMessageContaining("overlaps");
    }

    @ParameterizedTest
    @EnumSource(DataType.class)
    void picksElementsOfEveryTypeFromEveryArray(DataType type) {
        int size = type.byteSize();
        byte[] bytes = new byte[8000];
        new Random(2).nextBytes(bytes);
        int[] indices = new Random(3).ints(3000, 0, bytes.length / size).toArray();
        byte[] expected = new byte[indices.length * size];
        for (int i = 0; i < indices.length; i++) {
            System.arraycopy(bytes, indices[i] * size, expected, i * size, size);
        }
        for (Span memory : new Span[] {
            Span.of(new byte[8000]), Span.of(new short[4000]), Span.of(new float[2000]), Span.of(new long[1000])
        }) {
            Span.of(bytes).as(type).copyTo(memory.as(type));
            byte[] packed = new byte[expected.length];
            memory.as(type).indexed(indices).copyTo(Span.of(packed).as(type));
            assertThat(packed).isEqualTo(expected);
        }
    }
}
