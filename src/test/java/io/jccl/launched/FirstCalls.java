package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;

/** A program for {@code mpirun} that makes a solver's first calls, and marks their end by loading {@link Done}. */
public final class FirstCalls {
    private FirstCalls() {}

    static final class Done {}

    public static void main(String[] arguments) {
        try (Communicator world = Jccl.init()) {
            int peer = 1 - world.rank();
            Span data = Span.of(new double[256]);
            world.allReduce(1.0, ReduceOp.SUM);
            world.sendRecv(data, peer, Span.of(new double[256]), peer, 0);
            world.allReduce(data, ReduceOp.SUM);
            System.out.println(new Done().getClass());
        }
    }
}
