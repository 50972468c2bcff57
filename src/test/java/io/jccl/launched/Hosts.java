package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.api.StallException;
import io.jccl.support.Soak;
import java.io.IOException;

/** A program for {@code on-hosts}: runs every kind of call, or loses a link during one. */
public final class Hosts {
    static final int STALLED = 7;

    private Hosts() {}

    public static void main(String[] arguments) throws IOException {
        try (Communicator world = Jccl.init()) {
            if (arguments[0].equals("cut")) {
                reduceUntilCut(world);
            }
            try (Communicator host = world.splitByHost()) {
                Soak.run(world, Long.parseLong(arguments[0]), 40);
                System.out.println("rank " + world.rank() + " of " + host.size());
            }
        }
    }

    private static void reduceUntilCut(Communicator world) throws IOException {
        Span data = Span.of(new float[1 << 20]);
        world.allReduce(data, ReduceOp.SUM);
        if (world.rank() == 0) {
            // Not waited for, so that the link goes while data is on it.
            new ProcessBuilder("on-hosts", "--cut", "host1").inheritIO().start();
        }
        try {
            while (true) {
                world.allReduce(data, ReduceOp.SUM);
            }
        } catch (StallException stall) {
            System.out.println("caught StallException: " + stall.getMessage());
            // MPI cannot be finalized without the link.
            Runtime.getRuntime().halt(STALLED);
        }
    }
}
