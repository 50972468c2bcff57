import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Data-parallel training that goes on when ranks are lost. Launch it with Open MPI's {@code --enable-recovery}.
 * To see it recover, let ranks crash: the arguments {@code 0@20 2@40} halt rank 0 at step 20 and rank 2 at step 40.
 */
public class ResilientTraining {
    static final int EXAMPLES = 1200;
    static final int INPUTS = 16;
    static final int STEPS = 60;
    static final double RATE = 0.05;

    /** Every rank has the whole model, so a loss takes nothing with it. A step makes a new one, so a failed step spoils nothing. */
    record Model(long step, double[] weights) {}

    public static void main(String[] args) {
        Communicator team = Jccl.init(Config.defaults().with("timeout", "3s"));
        int firstRank = team.rank();
        Model model = new Model(0, new double[INPUTS]);
        while (true) {
            try {
                model = newest(team, model);
                if (team.rank() == 0) {
                    System.out.println("training on " + team.size() + " ranks from step " + model.step());
                }
                while (model.step() < STEPS) {
                    if (Arrays.asList(args).contains(firstRank + "@" + model.step())) {
                        Runtime.getRuntime().halt(1);
                    }
                    model = train(team, model);
                }
                break;
            } catch (JcclException failure) {
                try (Communicator broken = team) {
                    team = survivors(broken, failure);
                }
            }
        }
        // Any rank may be lost even now, so each reports the result.
        System.out.println("weights " + Arrays.toString(model.weights()));
        team.close();
    }

    /** Leaves out the ranks that the failure blames, and any that are lost meanwhile. */
    static Communicator survivors(Communicator broken, JcclException failure) {
        int[] alive = IntStream.range(0, broken.size()).toArray();
        while (true) {
            int[] lost = failure.ranks();
            if (lost.length == 0 || Arrays.binarySearch(lost, broken.rank()) >= 0) {
                // This is a mistake in the program, or the others have given this rank up.
                throw failure;
            }
            alive = IntStream.of(alive)
                    .filter(rank -> Arrays.binarySearch(lost, rank) < 0)
                    .toArray();
            try {
                return broken.subset(alive);
            } catch (JcclException another) {
                failure = another;
            }
        }
    }

    /** The allreduce that a loss interrupts may finish on some ranks only. Those are a step ahead, and the rest take their model. */
    static Model newest(Communicator team, Model own) {
        long[] steps = team.allGather(own.step());
        int ahead = 0;
        for (int rank = 1; rank < steps.length; rank++) {
            ahead = steps[rank] > steps[ahead] ? rank : ahead;
        }
        double[] weights = own.weights().clone();
        team.broadcast(Span.of(weights), ahead);
        return new Model(steps[ahead], weights);
    }

    /** One step of gradient descent, with the examples shared among the ranks that there are now. The true weight of input i is i. */
    static Model train(Communicator team, Model model) {
        Blocks shares = Blocks.even(EXAMPLES, team.size());
        double[] gradients = new double[INPUTS];
        for (long i = 0; i < shares.count(team.rank()); i++) {
            double[] example = new SplittableRandom(shares.offset(team.rank()) + i)
                    .doubles(INPUTS, -2, 2)
                    .toArray();
            double error = 0;
            for (int input = 0; input < INPUTS; input++) {
                error += (model.weights()[input] - input) * example[input];
            }
            for (int input = 0; input < INPUTS; input++) {
                gradients[input] += error * example[input];
            }
        }
        team.allReduce(Span.of(gradients), ReduceOp.SUM);
        double[] weights = new double[INPUTS];
        Arrays.setAll(weights, input -> model.weights()[input] - RATE / EXAMPLES * gradients[input]);
        return new Model(model.step() + 1, weights);
    }
}
