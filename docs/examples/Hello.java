import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;

/** Every rank contributes a vector, and all get the average. */
public class Hello {
    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            float[] values = {world.rank(), 10f * world.rank()};
            world.allReduce(Span.of(values), ReduceOp.AVG);
            System.out.println("rank " + world.rank() + " has " + values[0] + " and " + values[1]);
        }
    }
}
