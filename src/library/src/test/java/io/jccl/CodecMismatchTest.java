package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.AbortedException;
import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.Span;
import io.jccl.api.Values;
import io.jccl.support.Jobs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that use different codecs are told both. */
class CodecMismatchTest {
    record Metres(double value) {}

    record Feet(double value) {}

    private record Side<T>(String name, Codec<T> codec, T value) {
        void call(Communicator world, int kind) {
            Values<T> values = world.values(codec);
            List.<Runnable>of(
                            () -> values.broadcast(value, 0),
                            () -> values.scatter(List.of(value, value), 0),
                            () -> values.gather(value, 1),
                            () -> values.allGather(value),
                            () -> values.allToAll(List.of(value, value)),
                            () -> values.allReduce(value, (left, _) -> left),
                            () -> values.exchange(Map.of(0, value)))
                    .get(kind)
                    .run();
        }

        void send(Communicator world, int peer) {
            world.values(codec).send(value, peer, 3);
        }
    }

    private static final List<Side<?>> SIDES = List.of(
            new Side<>("Codec.FLOATS", Codec.FLOATS, new float[4]),
            new Side<>("Codec.DOUBLES", Codec.DOUBLES, new double[2]),
            new Side<>("Codec.INTS", Codec.INTS, new int[0]),
            new Side<>("Codec.LONGS", Codec.LONGS, new long[50_000]),
            new Side<>("Codec.BYTES", Codec.BYTES, new byte[16]),
            new Side<>("Codec.STRING", Codec.STRING, "sixteen letters."),
            new Side<>("$Metres)", Codec.json(Metres.class), new Metres(1)),
            new Side<>("$Feet)", Codec.json(Feet.class), new Feet(1)));

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void inACollective(int kind) {
        for (int first : List.of(0, kind + 1, 6)) {
            List<Side<?>> sides = List.of(SIDES.get(first), SIDES.get((first + 1) % SIDES.size()));
            Jobs.run(
                    2,
                    world -> assertThatThrownBy(() -> {
                                sides.get(world.rank()).call(world, kind);
                                world.barrier();
                            })
                            .isInstanceOf(MismatchException.class)
                            .hasMessageContainingAll(
                                    sides.getFirst().name(), sides.getLast().name()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void inAMessage(String shm) {
        Jccl.runInThreads(2, Jobs.DEADLINE.with("shm", shm), world -> {
            for (Side<?> sender : SIDES) {
                for (Side<?> receiver : SIDES) {
                    if (world.rank() == 0) {
                        sender.send(world, 1);
                    } else if (sender.equals(receiver)) {
                        assertThat(world.values(receiver.codec()).recv(0, 3)).isEqualTo(sender.value());
                    } else {
                        assertThatThrownBy(() -> world.values(receiver.codec()).recv(Communicator.ANY_SOURCE, 3))
                                .isInstanceOf(MismatchException.class)
                                .hasMessageContainingAll(sender.name(), receiver.name());
                    }
                }
            }
            SIDES.getFirst().send(world, world.rank());
            assertThatThrownBy(() -> world.values(Codec.INTS).recv(world.rank(), 3))
                    .isInstanceOf(MismatchException.class);
        });
    }

    @Test
    void aValuesMessageIsStillAPlainOne() {
        Jobs.run(1, world -> {
            world.send(Span.of(Codec.STRING.encode("plain")), 0, 3);
            assertThat(world.values(Codec.STRING).recv(0, 3)).isEqualTo("plain");
            for (Side<?> side : List.of(SIDES.getFirst(), SIDES.getLast())) {
                side.send(world, 0);
                assertThat(side.codec().decode(world.matchProbe(0, 3).recvBytes()))
                        .isEqualTo(side.value());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void aSendersRefusalLeavesNobodyWaiting(int kind) {
        record Box(Object content) {}
        Jobs.run(
                2,
                world -> assertThatThrownBy(() -> {
                            Box box = new Box(world.rank() == 0 ? Thread.currentThread() : "fine");
                            new Side<>("", Codec.json(Box.class), box).call(world, kind);
                        })
                        .isInstanceOf(world.rank() == 0 ? JcclException.class : AbortedException.class)
                        .hasMessageContaining("Box.content is a java.lang.Thread"));
    }
}
