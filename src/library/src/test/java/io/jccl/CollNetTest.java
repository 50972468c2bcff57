package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Config;
import io.jccl.api.MismatchException;
import io.jccl.api.RankBody;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.Transport;
import io.jccl.support.ChaosTransport;
import io.jccl.support.CollNetCalls;
import io.jccl.support.Jobs;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Five ranks on three hosts, over a network that rounds differently for each. */
class CollNetTest {
    private static final Config COLLNET = Jobs.DEADLINE.with("algorithm", "collnet");

    private final AtomicInteger handedOver = new AtomicInteger();

    @Test
    void everyRankGetsTheSameBits() {
        run(COLLNET, CollNetCalls::check);
        assertThat(handedOver).hasPositiveValue();
    }

    @Test
    void theNetworkSumsIntegersWideEnoughForTheirMean() {
        run(COLLNET, world -> {
            int[] data = {Integer.MIN_VALUE + world.rank()};
            world.allReduce(Span.of(data), ReduceOp.AVG);
            assertThat(data).containsExactly(Integer.MIN_VALUE + 2);
        });
        assertThat(handedOver).hasPositiveValue();
    }

    @Test
    void nothingIsHandedOverUnlessItIsAskedForAndSafe() {
        run(Jobs.DEADLINE, world -> world.allReduce(Span.of(new float[5000]), ReduceOp.SUM));
        run(COLLNET.with("reproducible", "on"), world -> world.allReduce(1.0, ReduceOp.SUM));
        run(COLLNET, world -> {
            world.allReduce(Span.of(new short[9]), ReduceOp.SUM);
            world.allReduce(Span.of(new float[9]), ReduceOp.MAX);
        });
        assertThatThrownBy(() -> run(
                        COLLNET, world -> world.allReduce(Span.of(new int[world.rank() == 4 ? 2 : 1]), ReduceOp.SUM)))
                .isInstanceOf(MismatchException.class);
        assertThat(handedOver).hasValue(0);
    }

    private void run(Config config, RankBody body) {
        ThreadJob.run(
                ChaosTransport.connect(5, 1, 2).stream().map(this::watched).toList(),
                rank -> Settings.resolve(config.with("host", "h" + rank % 3)),
                body);
    }

    private Transport watched(Transport inner) {
        return (Transport) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Transport.class}, (_, method, arguments) -> {
                    Object result = method.invoke(inner, arguments);
                    return result instanceof CollNet network ? new Skewed(network, inner.rank()) : result;
                });
    }

    private final class Skewed implements CollNet {
        private final CollNet inner;
        private final int rank;
        private long doublesAddress;

        Skewed(CollNet inner, int rank) {
            this.inner = inner;
            this.rank = rank;
        }

        @Override
        public void start(long address, int count, Element element, Op op) {
            handedOver.incrementAndGet();
            doublesAddress = element == Element.FLOAT64 ? address : 0;
            inner.start(address, count, element, op);
        }

        @Override
        public boolean test() {
            boolean finished = inner.test();
            if (finished && doublesAddress != 0) {
                RawMemory.putLong(doublesAddress, RawMemory.getLong(doublesAddress) + 8L * rank);
            }
            return finished;
        }

        @Override
        public void close() {
            inner.close();
        }
    }
}
