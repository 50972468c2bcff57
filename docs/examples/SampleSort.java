import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Sorts keys that are spread over the ranks, so that each rank ends with one range of them. */
public class SampleSort {
    static final int KEYS = 300_000;
    static final int SAMPLES = 32;

    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            Blocks shares = Blocks.even(KEYS, world.size());
            long[] keys = new long[(int) shares.count(world.rank())];
            Arrays.setAll(keys, i -> new SplittableRandom(shares.offset(world.rank()) + i).nextLong());

            long[] sorted = sort(world, keys);

            // The checksum weighs each key by its place in the whole, which a scan of the lengths gives.
            long[] before = {0};
            world.exclusiveScan(Span.of(new long[] {sorted.length}), Span.of(before), ReduceOp.SUM);
            long checksum = 0;
            for (int i = 0; i < sorted.length; i++) {
                checksum += (before[0] + i) * sorted[i];
            }
            checksum = world.allReduce(checksum, ReduceOp.SUM);
            if (world.rank() == 0) {
                System.out.println("checksum " + Long.toHexString(checksum));
            }
        }
    }

    static long[] sort(Communicator world, long[] keys) {
        Arrays.sort(keys);
        long[] samples = new long[SAMPLES];
        Arrays.setAll(samples, i -> keys[i * keys.length / SAMPLES]);
        long[] allSamples = new long[SAMPLES * world.size()];
        world.allGather(Span.of(samples), Span.of(allSamples));
        Arrays.sort(allSamples);

        long[] counts = new long[world.size()];
        int owner = 0;
        for (long key : keys) {
            while (owner + 1 < world.size() && key >= allSamples[(owner + 1) * SAMPLES]) {
                owner++;
            }
            counts[owner]++;
        }
        Blocks incoming = Blocks.packed(world.allToAll(counts));
        long[] range = new long[(int) incoming.total()];
        world.allToAllV(Span.of(keys), Blocks.packed(counts), Span.of(range), incoming);
        Arrays.sort(range);
        return range;
    }
}
