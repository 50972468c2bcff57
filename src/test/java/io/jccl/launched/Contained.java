package io.jccl.launched;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Counter;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bootstrap.Bootstrap;
import java.io.File;
import java.lang.foreign.Arena;

/** A program for ranks in namespaces of their own: uses every kind of shared memory, and counts the files that a kill would leave. */
public final class Contained {
    private static final int COUNT = 2 << 20;

    private Contained() {}

    public static void main(String[] arguments) {
        Communicator world = Jccl.init();
        int ranks = world.size();
        System.out.println("shares " + Bootstrap.layoutOf(world).sharesMemory());

        Span own = world.allocate(Arena.global(), DataType.INT32, COUNT);
        own.segment().setAtIndex(JAVA_INT, COUNT - 1, 1);
        world.allReduce(own, ReduceOp.SUM);
        assertThat(own.segment().getAtIndex(JAVA_INT, COUNT - 1)).isEqualTo(ranks);

        Counter counter = world.counter(0);
        assertThat(world.allReduce(counter.getAndAdd(1), ReduceOp.MAX)).isEqualTo(ranks - 1);
        System.out.println("counted by " + counter.getClass().getSimpleName());

        try {
            Span common = world.allocateShared(Arena.global(), DataType.INT32, ranks);
            common.segment().setAtIndex(JAVA_INT, world.rank(), 7);
            world.barrier();
            assertThat(common.segment().toArray(JAVA_INT)).containsOnly(7);
            System.out.println("allocated");
        } catch (JcclException unshared) {
            System.out.println("refused: " + unshared.getMessage());
        }
        System.out.println("files " + new File("/dev/shm").list((_, name) -> name.startsWith("jccl")).length);
        world.close();
    }
}
