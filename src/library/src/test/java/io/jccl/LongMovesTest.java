package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Moves that go in several pieces, between ranks whose memory and placement differ. */
@Tag("slow")
class LongMovesTest {
    /** Over two of the pieces that MPI carries, and no multiple of a slot. */
    private static final int BLOCK = (5 << 20) / Integer.BYTES + 3;

    enum Kind {
        ARRAY,
        NATIVE,
        ALLOCATED
    }

    private static Span spanOf(Kind kind, Communicator world, int count) {
        // Allocating is collective, so every rank does.
        Span allocated = world.allocate(Arena.ofAuto(), DataType.INT32, kind == Kind.ALLOCATED ? count : 1);
        return switch (kind) {
            case ARRAY -> Span.of(new int[count]);
            case NATIVE -> Span.of(Arena.ofAuto().allocate(ValueLayout.JAVA_INT, count), DataType.INT32);
            case ALLOCATED -> allocated;
        };
    }

    private static void fill(Span span, IntUnaryOperator valueAt) {
        int[] values = new int[(int) span.count()];
        Arrays.setAll(values, valueAt);
        span.segment().copyFrom(MemorySegment.ofArray(values));
    }

    private static void assertHolds(Span span, IntUnaryOperator valueAt) {
        int[] expected = new int[(int) span.count()];
        Arrays.setAll(expected, valueAt);
        assertThat(span.segment().mismatch(MemorySegment.ofArray(expected)))
                .as("first wrong byte")
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"ARRAY,NATIVE", "NATIVE,NATIVE", "NATIVE,ALLOCATED", "ALLOCATED,ALLOCATED", "ALLOCATED,ARRAY"})
    void anAllToAllIsRightWhicheverRanksWorkInPlace(Kind ofEvenRanks, Kind ofOddRanks) {
        int ranks = 3;
        Jobs.run(ranks, world -> {
            int rank = world.rank();
            Kind kind = rank % 2 == 0 ? ofEvenRanks : ofOddRanks;
            Span send = spanOf(kind, world, ranks * BLOCK);
            Span other = spanOf(kind, world, ranks * BLOCK);
            for (int ranksInPlace = 0; ranksInPlace <= ranks; ranksInPlace++) {
                Span recv = rank < ranksInPlace ? send : other;
                fill(send, i -> i * ranks + rank);
                world.allToAll(send, recv);
                assertHolds(recv, i -> (rank * BLOCK + i % BLOCK) * ranks + i / BLOCK);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"NATIVE,ARRAY", "NATIVE,NATIVE", "ALLOCATED,NATIVE", "ARRAY,NATIVE"})
    void aMessageArrivesWhole(Kind ofSender, Kind ofReceiver) {
        Jobs.run(2, world -> {
            Span data = spanOf(world.rank() == 0 ? ofSender : ofReceiver, world, BLOCK);
            if (world.rank() == 0) {
                fill(data, i -> ~i);
                world.send(data, 1, 0);
            } else {
                world.recv(data, 0, 0);
                assertHolds(data, i -> ~i);
            }
        });
    }

    @Test
    void aCallThatLendsItsInputEndsOnlyWhenThatHasBeenRead() {
        CountDownLatch lent = new CountDownLatch(1);
        Jobs.run(2, world -> {
            Span data = spanOf(Kind.ALLOCATED, world, BLOCK);
            if (world.rank() == 0) {
                fill(data, i -> i);
                Request broadcast = world.async().broadcast(data, 0);
                assertThat(broadcast.await(Duration.ofMillis(100))).isFalse();
                lent.countDown();
                broadcast.await();
                fill(data, _ -> -1);
            } else {
                lent.await();
                world.broadcast(data, 0);
                assertHolds(data, i -> i);
            }
        });
    }

    @Test
    void aCallThatLendsDoesNotWaitForALaterOneToBeRead() {
        Jobs.run(2, world -> {
            Span data = spanOf(Kind.ALLOCATED, world, 8192);
            Span first = data.slice(0, 4096);
            Span second = data.slice(4096, 4096);
            if (world.rank() == 0) {
                fill(data, i -> i);
                Request earlier = world.async().broadcast(first, 0);
                Request later = world.async().broadcast(second, 0);
                earlier.await();
                world.send(Span.of(new int[1]), 1, 0);
                later.await();
            } else {
                world.broadcast(first, 0);
                world.recv(Span.of(new int[1]), 0, 0);
                world.broadcast(second, 0);
                assertHolds(data, i -> i);
            }
        });
    }
}
