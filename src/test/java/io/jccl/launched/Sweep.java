package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Algorithms;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import java.util.List;
import java.util.SplittableRandom;

/** A program for {@code mpirun}: every algorithm of every collective, at sizes on both sides of each protocol's limits. With {@code true}, messages too. */
public final class Sweep {
    private static final List<Integer> COUNTS = List.of(0, 1, 7, 130, 1000, 5003, 40_001);

    private Sweep() {}

    public static void main(String[] arguments) {
        SplittableRandom random = new SplittableRandom(2024);
        int cases = 0;
        for (String algorithm : Algorithms.names()) {
            Config config = Config.defaults().with("algorithm", algorithm).with("timeout", "60s");
            try (Communicator world = Jccl.init(
                    random.nextBoolean() ? config : config.with("chunk", "6000").with("channels", "3"))) {
                for (Collective collective : Algorithms.collectivesWith(algorithm)) {
                    for (int count : COUNTS) {
                        Case.random(collective, world.size(), count, random).check(world);
                        cases++;
                    }
                }
            }
        }
        try (Communicator world = Jccl.init(Jobs.DEADLINE)) {
            for (Collective collective : List.of(Collective.ALL_REDUCE, Collective.ALL_TO_ALL, Collective.BROADCAST)) {
                new Case(collective, false, DataType.INT32, ReduceOp.SUM, 1_500_001 / world.size(), 0, 1).check(world);
            }
            if (Boolean.parseBoolean(arguments[0])) {
                Talk.check(world);
            }
            System.out.println("passed " + cases + " cases on rank " + world.rank());
        }
    }
}
