package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;

/** A program for {@code mpirun}: makes the JVM raise SIGSEGV on purpose, which UCX would take for a crash. */
public final class Churn {
    private Churn() {}

    public static void main(String[] arguments) {
        try (Communicator world = Jccl.init()) {
            long caught = 0;
            for (int i = 0; i < 200_000; i++) {
                try {
                    String text = i % 50_000 == 49_999 ? null : "x".repeat(i % 100);
                    caught += text.length() / 100;
                } catch (NullPointerException expected) {
                    caught++;
                    System.gc();
                }
            }
            assertThatThrownBy(() -> descend(0)).isInstanceOf(StackOverflowError.class);
            System.out.println("survived " + world.allReduce(caught, ReduceOp.SUM));
        }
    }

    private static long descend(long depth) {
        return depth < 0 ? 0 : descend(depth + 1) + 1;
    }
}
