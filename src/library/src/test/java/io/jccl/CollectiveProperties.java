package io.jccl;

import io.jccl.api.Config;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Algorithms;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

/** Every algorithm, forced, against the serial reference, with chunks so small that short calls are pipelined. */
@Tag("slow")
class CollectiveProperties {
    @Provide
    Arbitrary<String> algorithms() {
        return Arbitraries.of(Algorithms.names());
    }

    @Property(seed = "20240601", tries = 150, shrinking = ShrinkingMode.OFF)
    void matchTheSerialReference(
            @ForAll("algorithms") String algorithm,
            @ForAll @IntRange(min = 1, max = 9) int ranks,
            @ForAll @IntRange(min = 1, max = 12) int chunkWords,
            @ForAll @IntRange(min = 1, max = 4) int channels,
            @ForAll @IntRange(min = 1, max = 3) int hosts,
            @ForAll long seed) {
        Config config = Config.defaults()
                .with("algorithm", algorithm)
                .with("chunk", Integer.toString(8 * chunkWords))
                .with("channels", Integer.toString(channels))
                .with("workers", seed % 3 == 0 ? "2" : "1")
                .with("timeout", "60s")
                .with("shm", seed % 2 == 0 ? "on" : "off");
        Jobs.run(ranks, rank -> config.with("host", "h" + rank * rank % 7 % hosts), world -> {
            SplittableRandom random = new SplittableRandom(seed);
            for (Collective collective : Algorithms.collectivesWith(algorithm)) {
                for (int edge : List.of(1, ranks, 2 * chunkWords, 2 * chunkWords * ranks, 8 * chunkWords * channels)) {
                    Case.random(collective, ranks, edge + random.nextInt(-1, 2), random)
                            .check(world);
                }
            }
        });
    }
}
