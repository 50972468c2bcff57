package io.jccl.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgentsTest {
    private static final class Stub extends Agent {
        boolean busy = true;

        @Override
        public boolean isBusy() {
            return busy;
        }

        @Override
        public boolean progress() {
            return true;
        }

        @Override
        public boolean tick(long nowNanos) {
            return false;
        }
    }

    @Test
    void idleAgentsAreLetGoEvenIfNoTickEverPrunes() {
        Agents agents = new Agents();
        Stub lasting = new Stub();
        agents.list(lasting);
        List<Stub> passing = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            passing.add(new Stub());
            agents.list(passing.getLast());
            passing.getLast().busy = false;
        }
        assertThat(passing.stream().filter(agent -> agent.listed)).hasSizeLessThan(10);
        assertThat(agents.progressBusy(null)).isTrue();
    }
}
