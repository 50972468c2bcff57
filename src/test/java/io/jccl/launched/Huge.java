package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.LongSupplier;

/** A program for {@code mpirun} on two ranks: calls beyond 2 GiB and 2^31 elements. */
public final class Huge {
    private static final long COUNT = (1L << 31) + 4098;

    private Huge() {}

    public static void main(String[] arguments) {
        try (Communicator world = Jccl.init()) {
            MemorySegment memory = Arena.global().allocate(COUNT);
            Span all = Span.of(memory, DataType.INT8);
            LongSupplier last = () -> memory.get(ValueLayout.JAVA_BYTE, COUNT - 1);
            memory.set(ValueLayout.JAVA_BYTE, COUNT - 1, (byte) (world.rank() + 3));
            world.allReduce(all, ReduceOp.PROD);
            assertThat(last.getAsLong()).isEqualTo(12);

            memory.set(ValueLayout.JAVA_BYTE, COUNT - 1, (byte) (world.rank() + 20));
            world.gather(all.block(Blocks.even(COUNT, 2), world.rank()), all, 0);
            assertThat(last.getAsLong()).isEqualTo(21);

            memory.set(ValueLayout.JAVA_BYTE, COUNT - 1, (byte) (world.rank() + 30));
            world.broadcast(all.as(DataType.INT16), 0);
            assertThat(last.getAsLong()).isEqualTo(30);

            memory.set(ValueLayout.JAVA_BYTE, COUNT - 1, (byte) (world.rank() + 40));
            if (world.rank() == 0) {
                world.send(all, 1, 0);
            } else {
                assertThat(world.recv(all, 0, 0).byteSize()).isEqualTo(COUNT);
            }
            System.out.println("last " + last.getAsLong());
        }
    }
}
