package io.jccl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class BoxTest {
    @Test
    void aGridCutsAsEvenBlocksDoAndLeavesFurtherAxesWhole() {
        Grid grid = Grid.of(12, new int[] {4, 3}, new boolean[2]);
        Blocks rows = Blocks.even(10_000_000_002L, 4);
        Blocks columns = Blocks.even(2, 3);
        for (int rank = 0; rank < 12; rank++) {
            assertThat(grid.box(rank, rows.total(), 2, 5))
                    .isEqualTo(Box.of(
                            new long[] {rows.total(), 2, 5},
                            new long[] {rows.offset(rank / 3), columns.offset(rank % 3), 0},
                            new long[] {rows.count(rank / 3), columns.count(rank % 3), 5}));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> grid.box(0, 5)).withMessageContaining("2 axes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> grid.box(0, 5, -1))
                .withMessageContaining("negative");
    }

    @Test
    void aBoxSharesNoArrayWithItsCaller() {
        long[] lengths = {2, 3};
        Box box = Box.of(lengths, new long[2], lengths);
        lengths[0] = 9;
        box.extent()[1] = 9;
        assertThat(box).hasToString("Box[shape [2, 3], from [0, 0], extent [2, 3]]");
        assertThat(box.count()).isEqualTo(6);
    }

    @Test
    void overflowIsRefused() {
        long[] most = {Long.MAX_VALUE};
        assertThat(Box.of(most, new long[1], most).count()).isEqualTo(Long.MAX_VALUE);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Box.of(most, most, most))
                .withMessageContaining("axis 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Box.of(new long[] {0, 1L << 32, 1L << 31}, new long[3], new long[3]))
                .withMessageContaining("2^63");
    }
}
