package io.jccl.support;

import io.jccl.api.Communicator;
import io.jccl.api.Request;
import io.jccl.internal.schedule.Collective;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** A seeded mix of every operation, with random delays on each rank. */
public final class Soak {
    private Soak() {}

    public static void run(Communicator world, long seed, int rounds) {
        SplittableRandom common = new SplittableRandom(seed);
        SplittableRandom own = new SplittableRandom(seed + world.rank() + 1);
        Memory.allocatePool(world, 2 << 20);
        for (int round = 0; round < rounds; round++) {
            if (own.nextInt(8) == 0) {
                LockSupport.parkNanos(own.nextLong(3_000_000));
            }
            int count = 1 << common.nextInt(14);
            Collective collective = Case.pick(List.of(Collective.values()), common);
            long caseSeed = common.nextLong();
            switch (common.nextInt(12)) {
                case 0 -> Case.pick(Messaging.all().subList(1, 7), common).accept(world);
                case 1 -> {
                    try (Communicator half = world.split(own.nextInt(2), own.nextInt())) {
                        Request overlapping = world.async().barrier();
                        Case.random(collective, half.size(), count, new SplittableRandom(caseSeed))
                                .check(half);
                        overlapping.await();
                    }
                }
                default ->
                    Case.random(collective, world.size(), count, new SplittableRandom(caseSeed))
                            .check(world);
            }
        }
    }
}
