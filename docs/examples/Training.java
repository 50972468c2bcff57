import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Data-parallel training of a linear layer by gradient descent. Its gradients are a matrix and a vector, which one call sums
 * where they lie, sending them as bfloat16.
 */
public class Training {
    static final int EXAMPLES = 1200;
    static final int INPUTS = 64;
    static final int OUTPUTS = 4;
    static final int STEPS = 60;
    static final float RATE = 0.4f;

    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            Blocks shares = Blocks.even(EXAMPLES, world.size());
            float[][] examples = new float[(int) shares.count(world.rank())][];
            Arrays.setAll(examples, i -> example(shares.offset(world.rank()) + i));

            float[][] weights = new float[OUTPUTS][INPUTS];
            float[] biases = new float[OUTPUTS];
            float[][] weightGradients = new float[OUTPUTS][INPUTS];
            float[] biasGradients = new float[OUTPUTS];
            Span gradients = Span.concat(Span.of(weightGradients), Span.of(biasGradients));

            for (int step = 0; step < STEPS; step++) {
                for (int output = 0; output < OUTPUTS; output++) {
                    Arrays.fill(weightGradients[output], 0);
                    biasGradients[output] = 0;
                    for (float[] example : examples) {
                        float error = error(example, weights[output], biases[output], output);
                        addScaled(weightGradients[output], error, example);
                        biasGradients[output] += error;
                    }
                }
                world.allReduce(gradients, ReduceOp.SUM.via(DataType.BFLOAT16));
                for (int output = 0; output < OUTPUTS; output++) {
                    addScaled(weights[output], -RATE / EXAMPLES, weightGradients[output]);
                }
                addScaled(biases, -RATE / EXAMPLES, biasGradients);
            }
            for (int output = 0; world.rank() == 0 && output < OUTPUTS; output++) {
                System.out.println("weight " + weights[output][1]);
                System.out.println("bias " + biases[output]);
            }
        }
    }

    /** For output o, the true weight of input i is (i + o) modulo 4, and the true bias is -o. */
    static float error(float[] example, float[] weights, float bias, int output) {
        float error = bias + output;
        for (int input = 0; input < INPUTS; input++) {
            error += (weights[input] - (input + output) % 4) * example[input];
        }
        return error;
    }

    static void addScaled(float[] sums, float scale, float[] terms) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += scale * terms[i];
        }
    }

    static float[] example(long index) {
        SplittableRandom random = new SplittableRandom(index);
        float[] example = new float[INPUTS];
        for (int input = 0; input < INPUTS; input++) {
            example[input] = (float) random.nextGaussian();
        }
        return example;
    }
}
