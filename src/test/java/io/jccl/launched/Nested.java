package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;

/** A program for {@code mpirun} whose ranks each start it again, as a helper. */
public final class Nested {
    private Nested() {}

    public static void main(String[] arguments) throws Exception {
        try (Communicator world = Jccl.init()) {
            System.out.println((arguments.length == 0 ? "ranks " : "helper of ") + world.allReduce(1, ReduceOp.SUM));
            if (arguments.length == 0) {
                String java = System.getProperty("java.home") + "/bin/java";
                assertThat(new ProcessBuilder(
                                        java,
                                        "-XX:TieredStopAtLevel=1",
                                        "-cp",
                                        System.getProperty("java.class.path"),
                                        Nested.class.getName(),
                                        "helper")
                                .inheritIO()
                                .start()
                                .waitFor())
                        .isZero();
            }
        }
    }
}
