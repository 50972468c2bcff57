package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.jccl.support.Mpirun;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The programs under {@code docs/examples}, on three ranks, against results worked out serially and in other ways. */
@Tag("slow")
class ExamplesTest {
    private static Mpirun.Outcome run(String name) throws Exception {
        return Mpirun.ranks(3)
                .jccl("run", "-XX:TieredStopAtLevel=1", "docs/examples/" + name + ".java")
                .assertSucceeded();
    }

    private static double[] numbers(Mpirun.Outcome outcome, String label) {
        return outcome.lines(label).stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(label.length())))
                .toArray();
    }

    @Test
    void hello() throws Exception {
        assertThat(run("Hello").lines("rank "))
                .containsExactlyInAnyOrder(
                        "rank 0 has 1.0 and 10.0", "rank 1 has 1.0 and 10.0", "rank 2 has 1.0 and 10.0");
    }

    @Test
    void theSweepFindsTheCommonestGap() throws Exception {
        BitSet primes = new BitSet();
        IntStream.range(2, 1_000_000)
                .filter(n -> IntStream.rangeClosed(2, (int) Math.sqrt(n)).noneMatch(divisor -> n % divisor == 0))
                .forEach(primes::set);
        IntUnaryOperator pairs =
                gap -> (int) primes.stream().filter(n -> primes.get(n + gap)).count();
        int best = IntStream.rangeClosed(1, 60)
                .boxed()
                .max(Comparator.comparingInt(pairs::applyAsInt))
                .orElseThrow();
        assertThat(run("ParameterSweep").lines("best "))
                .containsExactly("best gap " + best + " with " + pairs.applyAsInt(best) + " pairs");
    }

    @Test
    void kMeansFindsTheMeansOfItsClusters() throws Exception {
        double[] means = new double[15];
        for (int index = 0; index < 20_000; index++) {
            SplittableRandom random = new SplittableRandom(index);
            for (int d = 0; d < 3; d++) {
                means[index % 5 * 3 + d] += (4.0 * (index % 5) + random.nextGaussian()) / 4000;
            }
        }
        // A few points lie nearer to another cluster's centre than to their own.
        assertThat(numbers(run("KMeans"), "centre ")).containsExactly(means, within(0.003));
    }

    @Test
    void conjugateGradientMatchesTheSineSeries() throws Exception {
        double middle = 0;
        for (int j = 1; j < 64; j += 2) {
            for (int k = 1; k < 64; k += 2) {
                double eigenvalue = 4 - 2 * Math.cos(j * Math.PI / 64) - 2 * Math.cos(k * Math.PI / 64);
                double weight = 1 / (Math.tan(j * Math.PI / 128) * Math.tan(k * Math.PI / 128) * 32 * 32);
                middle += weight / eigenvalue / (64 * 64) * Math.sin(j * Math.PI / 2) * Math.sin(k * Math.PI / 2);
            }
        }
        assertThat(numbers(run("ConjugateGradient"), "middle ")).containsExactly(new double[] {middle}, within(1e-10));
    }

    @Test
    void sparseSolverMatchesJacobiIterations() throws Exception {
        int[] farEnds = LongStream.range(0, 3000)
                .flatMap(node -> new SplittableRandom(node).longs(3, 0, 3000))
                .mapToInt(Math::toIntExact)
                .toArray();
        double[] voltages = new double[3000];
        for (int sweep = 0; sweep < 500; sweep++) {
            double[] sums = IntStream.range(0, 3000).mapToDouble(Math::sin).toArray();
            int[] links = new int[3000];
            for (int link = 0; link < farEnds.length; link++) {
                sums[link / 3] += voltages[farEnds[link]];
                sums[farEnds[link]] += voltages[link / 3];
                links[link / 3]++;
                links[farEnds[link]]++;
            }
            Arrays.setAll(voltages, node -> sums[node] / (1 + links[node]));
        }
        double norm =
                Math.sqrt(Arrays.stream(voltages).map(volts -> volts * volts).sum());
        assertThat(numbers(run("SparseSolver"), "norm ")).containsExactly(new double[] {norm}, within(1e-9));
    }

    @Test
    void sampleSortMatchesASerialSort() throws Exception {
        long[] keys = LongStream.range(0, 300_000)
                .map(seed -> new SplittableRandom(seed).nextLong())
                .sorted()
                .toArray();
        long checksum =
                IntStream.range(0, keys.length).mapToLong(i -> i * keys[i]).sum();
        assertThat(run("SampleSort").lines("checksum ")).containsExactly("checksum " + Long.toHexString(checksum));
    }

    @Test
    void trainingLearnsTheTrueWeights() throws Exception {
        Mpirun.Outcome outcome = run("Training");
        assertThat(numbers(outcome, "weight ")).containsExactly(new double[] {1, 2, 3, 0}, within(0.002));
        assertThat(numbers(outcome, "bias ")).containsExactly(new double[] {0, -1, -2, -3}, within(0.002));
    }

    @Test
    void heatDecaysAsItsOneWaveMust() throws Exception {
        double decay = 1 - 0.125 * 6 * (1 - Math.cos(Math.PI / 26));
        assertThat(numbers(run("Heat"), "peak ")).containsExactly(new double[] {Math.pow(decay, 50)}, within(1e-12));
    }

    @Test
    void heatRestartsOnAnotherNumberOfRanks(@TempDir Path folder) throws Exception {
        String[] arguments = {"-XX:TieredStopAtLevel=1", "docs/examples/Heat.java", "25", folder.toString()};
        Mpirun.ranks(4).jccl("run", arguments).assertSucceeded();
        arguments[2] = "50";
        Mpirun.Outcome restarted = Mpirun.ranks(3).jccl("run", arguments).assertSucceeded();

        double decay = 1 - 0.125 * 6 * (1 - Math.cos(Math.PI / 26));
        assertThat(restarted.lines("started ")).containsExactly("started from step 20");
        assertThat(numbers(restarted, "peak ")).containsExactly(new double[] {Math.pow(decay, 50)}, within(1e-12));
    }

    @Test
    void particlesEndWhereTheirCellsAre() throws Exception {
        long checksum = 0;
        for (int id = 0; id < 1000; id++) {
            int cell = Math.floorMod(id + 20 * (id % 41 - 20), 1000);
            checksum += (long) id * cell * (cell < 334 ? 1 : cell < 667 ? 2 : 3);
        }
        assertThat(run("Particles").lines("checksum ")).containsExactly("checksum " + checksum);
    }
}
