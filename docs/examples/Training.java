import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Data-parallel training of a linear model by gradient descent. The gradient is computed a bucket at a time, and each
 * bucket's allreduce runs while the next bucket is being computed.
 */
public class Training {
    static final int EXAMPLES = 1200;
    static final int FEATURES = 256;
    static final int BUCKETS = 4;
    static final int STEPS = 60;
    static final float RATE = 0.4f;

    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            Blocks shares = Blocks.even(EXAMPLES, world.size());
            float[][] examples = new float[(int) shares.count(world.rank())][];
            Arrays.setAll(examples, i -> example(shares.offset(world.rank()) + i));

            float[] weights = new float[FEATURES];
            float[] gradient = new float[FEATURES];
            Blocks buckets = Blocks.even(FEATURES, BUCKETS);
            Request[] requests = new Request[BUCKETS];
            for (int step = 0; step < STEPS; step++) {
                double[] errors = Arrays.stream(examples)
                        .mapToDouble(example -> error(example, weights))
                        .toArray();
                for (int bucket = 0; bucket < BUCKETS; bucket++) {
                    int first = (int) buckets.offset(bucket);
                    for (int feature = first; feature < first + buckets.count(bucket); feature++) {
                        gradient[feature] = slope(examples, errors, feature);
                    }
                    requests[bucket] = world.async().allReduce(Span.of(gradient).block(buckets, bucket), ReduceOp.SUM);
                }
                Request.awaitAll(requests);
                for (int feature = 0; feature < FEATURES; feature++) {
                    weights[feature] -= RATE * gradient[feature] / EXAMPLES;
                }
            }
            for (int feature = 0; world.rank() == 0 && feature < 8; feature++) {
                System.out.println("weight " + weights[feature]);
            }
        }
    }

    /** The true weight of feature f is f modulo 4. */
    static double error(float[] example, float[] weights) {
        double error = 0;
        for (int feature = 0; feature < FEATURES; feature++) {
            error += (weights[feature] - feature % 4) * example[feature];
        }
        return error;
    }

    static float slope(float[][] examples, double[] errors, int feature) {
        double slope = 0;
        for (int i = 0; i < examples.length; i++) {
            slope += errors[i] * examples[i][feature];
        }
        return (float) slope;
    }

    static float[] example(long index) {
        SplittableRandom random = new SplittableRandom(index);
        float[] example = new float[FEATURES];
        for (int feature = 0; feature < FEATURES; feature++) {
            example[feature] = (float) random.nextGaussian();
        }
        return example;
    }
}
