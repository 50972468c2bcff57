package io.jccl.internal.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.MismatchException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.comm.JcclCommunicator;
import io.jccl.internal.operation.Failure;
import org.junit.jupiter.api.Test;

/** Mistakes that no call of the program's is left to throw. */
class LateFailureTest {
    private static final Config STRICT = Config.defaults().with("strict", "on");

    @Test
    void oneFoundAfterCloseIsThrownByRunInThreads() {
        assertThatThrownBy(() -> Jccl.runInThreads(3, world -> {
                    world.close();
                    if (world.rank() == 1) {
                        Network network =
                                ((JcclCommunicator) world).state().shared().network();
                        network.noteLateFailure(new Failure(Failure.Kind.MISMATCH, "two roots", null));
                    }
                }))
                .isInstanceOf(MismatchException.class)
                .hasMessage("two roots");
    }

    @Test
    void aCommunicatorLeftOpenAnswersForItsCloseCheck() {
        assertThatThrownBy(() -> Jccl.runInThreads(2, STRICT, LateFailureTest::leaveUnawaited))
                .hasMessageContaining("allReduce(3 INT32, SUM)");
    }

    @Test
    void anotherFailureComesFirst() {
        assertThatThrownBy(() -> Jccl.runInThreads(2, STRICT, world -> {
                    leaveUnawaited(world);
                    if (world.rank() == 1) {
                        throw new ArithmeticException();
                    }
                }))
                .isInstanceOf(ArithmeticException.class);
    }

    private static void leaveUnawaited(Communicator world) {
        world.duplicate().async().allReduce(Span.of(new int[3]), ReduceOp.SUM);
    }
}
