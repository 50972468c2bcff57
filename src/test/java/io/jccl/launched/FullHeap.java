package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Plan;
import io.jccl.api.PlanException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A program for {@code mpirun} with a small heap, which it runs out of in the way that its argument names. */
public final class FullHeap {
    private static Object[] hoard;

    private FullHeap() {}

    public static void main(String[] arguments) throws Exception {
        try (Communicator world = Jccl.init()) {
            if (arguments[0].equals("escapes")) {
                if (world.rank() == 0) {
                    fill();
                    throw new AssertionError(new long[1 << 20].length);
                }
                world.barrier();
            } else {
                refuseAHugeFile(Path.of(arguments[1]));
                inTheBackground(world);
                inACall(world);
            }
        }
    }

    private static void fill() {
        for (int size = 1 << 16; size > 0; size /= 4) {
            try {
                while (true) {
                    Object[] more = new Object[size];
                    more[0] = hoard;
                    hoard = more;
                }
            } catch (OutOfMemoryError full) {
                Thread.onSpinWait();
            }
        }
    }

    private static void refuseAHugeFile(Path file) {
        assertThatThrownBy(() -> Plan.load(file))
                .isInstanceOf(PlanException.class)
                .hasMessageContaining("-Xmx");
    }

    /** Messages come for rank 0's background thread while there is no room for them. */
    private static void inTheBackground(Communicator world) throws Exception {
        Communicator comm = world.duplicate();
        if (world.rank() == 0) {
            CompletableFuture<Void> last =
                    comm.async().recv(Span.of(new int[1]), 1, 1).toFuture();
            world.barrier();
            fill();
            LockSupport.parkNanos(1_500_000_000);
            hoard = null;
            System.out.println("future "
                    + last.handle((_, thrown) -> thrown == null ? "finished" : "failed")
                            .get());
        } else {
            world.barrier();
            var _ = catchThrowable(() -> {
                for (int i = 0; i < 300; i++) {
                    Thread.sleep(5);
                    comm.send(Span.of(new byte[16_000]), 0, i < 299 ? 0 : 1);
                }
            });
        }
        var _ = catchThrowable(comm::close);
    }

    private static void inACall(Communicator world) throws InterruptedException {
        Communicator comm = world.duplicate();
        Throwable thrown = null;
        try (Arena arena = Arena.ofConfined()) {
            Span data = Span.of(arena.allocate(64 << 20), DataType.INT32);
            comm.allReduce(data, ReduceOp.SUM);
            if (world.rank() == 0) {
                fill();
            } else {
                Thread.sleep(2500);
            }
            try {
                comm.allReduce(data, ReduceOp.SUM);
            } catch (OutOfMemoryError | JcclException failure) {
                thrown = failure;
            }
            hoard = null;
        }
        var _ = catchThrowable(comm::close);
        System.out.println("survived " + world.allReduce(1, ReduceOp.SUM) + " after " + thrown);
    }
}
