package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import java.util.stream.IntStream;

/** Ranks that wait for each other, in the way that the argument names. Each prints how its wait ended. */
public final class Deadlocks {
    /** Longer than a certain deadlock takes to be proved. */
    private static final long RESCUE_MILLIS = 16_000;

    private Deadlocks() {}

    public static void main(String[] args) throws Exception {
        if (args[0].equals("threads")) {
            Jccl.runInThreads(20, world -> run(world, "master"));
            return;
        }
        try (Communicator world = Jccl.init()) {
            run(world, args[0]);
        }
    }

    private static void run(Communicator world, String way) throws InterruptedException {
        Span data = Span.of(new int[IntStream.range(0, 64).parallel().sum()]);
        int next = (world.rank() + 1) % world.size();
        try {
            switch (way) {
                case "collective" -> {
                    if (world.rank() == 0) {
                        world.recv(data, 1, 0);
                    }
                    world.barrier();
                }
                case "master" -> {
                    if (world.rank() == world.size() - 1) {
                        return;
                    }
                    world.recv(data, world.rank() == 0 ? Communicator.ANY_SOURCE : 0, 0);
                }
                case "late-rank" -> {
                    if (world.rank() == 2) {
                        Thread.sleep(RESCUE_MILLIS);
                        world.send(data, 0, 0);
                    } else {
                        world.recv(data, world.rank() == 0 ? Communicator.ANY_SOURCE : 0, 0);
                    }
                    if (world.rank() == 0) {
                        world.send(data, 1, 0);
                    }
                }
                default -> {
                    Thread.Builder rescuer = way.equals("virtual")
                            ? Thread.ofVirtual()
                            : Thread.ofPlatform().daemon();
                    if (world.rank() == 0) {
                        rescuer.start(() -> sendLate(world));
                    }
                    if (way.equals("future")) {
                        world.async().recv(data, next, 0).toFuture().join();
                    } else {
                        world.recv(data, next, 0);
                    }
                    if (world.rank() == 1) {
                        world.send(data, 0, 0);
                    }
                }
            }
            System.out.println("finished");
        } catch (JcclException failure) {
            System.out.println("threw " + failure);
        }
    }

    private static void sendLate(Communicator world) {
        try {
            Thread.sleep(RESCUE_MILLIS);
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
        world.send(Span.of(new int[1]), 1, 0);
    }
}
