package io.jccl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpanTest {
    @Test
    void viewsABufferFromPositionToLimitWithoutMovingIt() {
        DoubleBuffer buffer = DoubleBuffer.wrap(new double[] {0, 1, 2, 3, 4, 5, 6, 7})
                .position(3)
                .limit(7);
        Span span = Span.of(buffer);
        buffer.clear();
        assertThat(span.type()).isEqualTo(DataType.FLOAT64);
        assertThat(span.slice(1, 2).segment().toArray(ValueLayout.JAVA_DOUBLE)).containsExactly(4, 5);
        assertThat(span.as(DataType.INT16).count()).isEqualTo(16);
    }

    @Test
    void refusesForeignByteOrderOnlyForWideTypes() {
        ByteBuffer bigEndian = ByteBuffer.allocateDirect(16);
        Span bytes = Span.of(bigEndian).slice(0, 8).as(DataType.UINT8);
        assertThatThrownBy(() -> bytes.as(DataType.FLOAT32)).hasMessageContaining("order(ByteOrder.nativeOrder())");
        assertThatThrownBy(() -> Span.of(bigEndian.asFloatBuffer()))
                .hasMessageContaining("order(ByteOrder.nativeOrder())");
    }

    @Test
    void cannotReachPastItsMemory() {
        Span span = Span.of(new int[4]);
        List<Runnable> mistakes = List.of(
                () -> span.slice(2, 3),
                () -> span.slice(-1, 1),
                () -> span.slice(1, Long.MAX_VALUE),
                () -> span.slice(5, 0),
                () -> span.slice(0, 3).as(DataType.INT64),
                () -> span.block(Blocks.packed(3, 3), 1),
                () -> Span.of(CharBuffer.wrap("text")),
                () -> Span.of((int[]) null));
        assertThat(mistakes)
                .allSatisfy(mistake -> assertThatThrownBy(mistake::run).isInstanceOf(IllegalArgumentException.class));
    }

    @Test
    void blocksCopyTheirArraysAndShareEvenly() {
        int[] counts = {1, 2};
        Blocks blocks = Blocks.packed(counts);
        counts[0] = 9;
        assertThat(blocks).isEqualTo(Blocks.at(new long[] {1, 2}, new long[] {0, 1}));
        assertThat(Blocks.even(11, 4)).isEqualTo(Blocks.packed(3, 3, 3, 2));
        assertThatThrownBy(() -> Blocks.packed(1, -1)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Blocks.packed(Long.MAX_VALUE, 1)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void gapsDoNotCountAsOverlap() {
        Span all = Span.of(new int[8]);
        Span even = all.strided(0, 4, 1, 2);
        assertThat(even.overlaps(all.strided(1, 4, 1, 2))).isFalse();
        assertThat(even.overlaps(all.slice(1, 2))).isTrue();
        assertThat(all.overlaps(Span.of(new int[8]))).isFalse();
    }
}
