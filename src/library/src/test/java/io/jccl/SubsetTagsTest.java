package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.support.Jobs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Subsets that are made at the same time. */
class SubsetTagsTest {
    @Test
    void threadsThatGiveDifferentTagsNeverCross() {
        int[] tags = {0, 1, Integer.MAX_VALUE};
        Jobs.run(3, world -> {
            List<FutureTask<Long>> sums = new ArrayList<>();
            for (int i = 0; i < tags.length; i++) {
                int tag = tags[(i + world.rank()) % tags.length];
                sums.add(new FutureTask<>(() -> {
                    try (Communicator all = world.subset(new int[] {2, 0, 1}, tag)) {
                        return all.allReduce(tag, ReduceOp.SUM) - 3L * tag;
                    }
                }));
                new Thread(sums.getLast()).start();
            }
            try (Communicator untagged = world.subset(0, 1, 2)) {
                assertThat(untagged.allReduce(7, ReduceOp.SUM)).isEqualTo(21);
            }
            for (FutureTask<Long> excess : sums) {
                assertThat(excess.get()).isZero();
            }
        });
    }

    @Test
    void aNegativeTagIsRefused() {
        Jobs.run(
                1,
                world -> assertThatThrownBy(() -> world.subset(new int[] {0}, -1))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("the tag is -1"));
    }
}
