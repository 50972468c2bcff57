package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import io.jccl.api.WrongTypeException;
import io.jccl.support.Jobs;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ExactTypesTest {
    private static final List<BiConsumer<Communicator, Span>> RECEIVES = List.of(
            (world, data) -> world.recv(data, 0, 0),
            (world, data) -> world.named("view of a view").recv(data, 0, 0),
            (world, data) -> world.async().recv(data, 0, 0).await(),
            (world, data) -> world.prepare().recv(data, 0, 0).start().await(),
            (world, data) -> world.group(together -> together.recv(data, 0, 0)),
            (world, data) -> world.matchProbe(0, 0).recv(data));

    @ParameterizedTest
    @CsvSource({"INT8,INT32,2", "INT32,INT8,2", "UINT32,INT32,2", "UINT8,INT8,2", "INT8,FLOAT64,50000"})
    void theViewRefusesWhatTheCommunicatorLetsPass(DataType sent, DataType wanted, int longs) {
        Jobs.run(2, world -> {
            Communicator exact = world.withExactTypes();
            Span memory = Span.of(new long[longs]);
            for (BiConsumer<Communicator, Span> receive : RECEIVES) {
                if (world.rank() == 0) {
                    for (DataType type : List.of(sent, sent, wanted)) {
                        world.send(memory.as(type), 1, 0);
                    }
                } else {
                    receive.accept(world, memory.as(wanted));
                    assertThatThrownBy(() -> receive.accept(exact, memory.as(wanted)))
                            .isInstanceOf(WrongTypeException.class)
                            .hasMessageContainingAll("takes " + wanted, "holds " + sent);
                    receive.accept(exact, memory.as(wanted));
                }
            }
        });
    }

    @Test
    void probesAndValuesWorkInTheView() {
        Jobs.run(2, world -> {
            Communicator exact = world.withExactTypes();
            if (world.rank() == 0) {
                exact.send(Span.of(new int[3]), 1, 0);
                exact.values(Codec.DOUBLES).send(new double[] {1.5}, 1, 0);
            } else {
                assertThat(exact.probe(0, 0).byteSize()).isEqualTo(12);
                exact.recv(Span.of(new int[3]), 0, 0);
                assertThat(exact.values(Codec.DOUBLES).recv(0, 0)).containsExactly(1.5);
            }
        });
    }
}
