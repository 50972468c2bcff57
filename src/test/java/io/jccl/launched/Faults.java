package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Case;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A program for {@code mpirun} that goes wrong in the way that its argument names. */
public final class Faults {
    private Faults() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("threads")) {
            Communicator world = CompletableFuture.supplyAsync(() ->
                            Jccl.init(Config.defaults().with("workers", "2").with("chunk", "4K")))
                    .get();
            Thread.startVirtualThread(() -> world.allReduce(Span.of(new int[100_000]), ReduceOp.SUM))
                    .join();
            System.out.println("sum " + world.allReduce(1, ReduceOp.SUM));
            Thread.ofPlatform().start(world::close).join();
            return;
        }
        try (Communicator world = Jccl.init()) {
            System.out.println(
                    "pid " + world.rank() + " " + ProcessHandle.current().pid());
            world.barrier();
            act(arguments[0], world);
        }
    }

    private static void act(String fault, Communicator world) throws Exception {
        boolean culprit = world.rank() == 0;
        switch (fault) {
            case "throw" -> {
                if (culprit) {
                    throw new IOException("rank 0 gives up");
                }
                Thread.sleep(Duration.ofMinutes(world.rank() == 1 ? 0 : 10));
                world.barrier();
            }
            case "exit" -> {
                if (culprit) {
                    System.exit(3);
                }
                report(() -> world.recv(Span.of(new int[1]), 0, 0));
                Thread.sleep(Duration.ofMinutes(10));
            }
            case "exit together" -> System.exit(0);
            case "caught" ->
                report(() -> world.allReduce(
                        Span.of(ByteBuffer.allocateDirect(culprit ? 1_000_000 : 2_000_000)), ReduceOp.SUM));
            case "hang" -> {
                Thread.sleep(Duration.ofMinutes(culprit ? 10 : 0));
                world.allReduce(Span.of(new int[5]), ReduceOp.SUM);
            }
            case "late" -> waitForLateRank(world);
            case "buffered" -> sendAndLeave(world);
            case "memory" -> loseMemory(world);
            case "loop" -> {
                Span shared = world.allocate(Arena.global(), DataType.INT32, 1 << 20);
                new Case(Collective.ALL_REDUCE, false, DataType.INT32, ReduceOp.SUM, 1 << 20, 0, 1).check(world);
                Span tooLarge = world.allocate(Arena.global(), DataType.INT8, 40 << 20);
                world.allReduce(tooLarge.as(DataType.INT64), ReduceOp.XOR);
                System.out.println("looping");
                report(() -> IntStream.range(0, 1_000_000).forEach(_ -> world.allReduce(shared, ReduceOp.SUM)));
                world.abort("stop");
                Runtime.getRuntime().halt(4);
            }
            default -> throw new IllegalArgumentException(fault);
        }
    }

    private static void report(Runnable call) {
        Throwable thrown = catchThrowable(call::run);
        System.out.println("caught " + thrown.getClass().getSimpleName() + ": " + thrown.getMessage());
    }

    private static void waitForLateRank(Communicator world) throws InterruptedException {
        if (world.rank() == 0) {
            Thread.sleep(3500);
            world.barrier();
            return;
        }
        Request barrier = world.async().barrier();
        assertThat(barrier.await(Duration.ofSeconds(1))).isFalse();
        Supplier<Duration> cpu =
                () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        Duration before = cpu.get();
        barrier.await(Duration.ofSeconds(2));
        System.out.println("cpu " + cpu.get().minus(before).toMillis());
        barrier.await();
    }

    private static void sendAndLeave(Communicator world) throws InterruptedException {
        long[] data = new long[1 << 20];
        if (world.rank() == 0) {
            data[data.length - 1] = 42;
            world.send(Span.of(data), 1, 0, SendMode.BUFFERED);
            world.broadcast(Span.of(data).slice(data.length - 1, 1), 0);
            return;
        }
        Thread.sleep(1500);
        world.recv(Span.of(data), 0, 0);
        world.broadcast(Span.of(data).slice(0, 1), 0);
        System.out.println("got " + data[0] + " and " + data[data.length - 1]);
    }

    private static void loseMemory(Communicator world) {
        int peer = 1 - world.rank();
        Request dropped = world.async().recv(Span.of(ByteBuffer.allocateDirect(8 << 20)), peer, 1);
        Request orphaned;
        Request unsent;
        try (Arena arena = Arena.ofShared()) {
            orphaned = world.async().recv(Span.of(arena.allocate(8 << 20), DataType.INT8), peer, 2);
            unsent = world.async().send(Span.of(arena.allocate(8 << 20), DataType.INT8), peer, 3);
        }
        System.gc();
        Thread.currentThread().interrupt();
        world.barrier();
        world.send(Span.of(new byte[8 << 20]), peer, 1);
        assertThatThrownBy(() -> world.recv(Span.of(new byte[8 << 20]), peer, 3))
                .hasMessageContaining("the sender closed");
        dropped.await();
        assertThatThrownBy(orphaned::await).hasMessageContaining("arena was closed");
        assertThatThrownBy(unsent::await).hasMessageContaining("arena was closed");
        world.barrier();
        assertThat(Thread.interrupted()).isTrue();
        List<Request> pending = List.of(
                world.async().recv(Span.of(new int[1]), world.rank(), 4),
                world.async().recv(Span.of(new int[1]), world.rank(), 5));
        assertThatThrownBy(world::close).hasMessageContaining("before awaiting");
        pending.forEach(request -> assertThatThrownBy(request::await).hasMessageContaining("closed while"));
        System.out.println("survived");
    }
}
