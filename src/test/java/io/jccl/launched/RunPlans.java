package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Plan;
import io.jccl.support.Jobs;
import io.jccl.support.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A program for {@code mpirun}: checks those of the plans in some folders that are for its number of ranks. */
public final class RunPlans {
    private RunPlans() {}

    public static void main(String[] folders) throws IOException {
        try (Communicator world = Jccl.init(Jobs.DEADLINE)) {
            for (String folder : folders) {
                for (Path file : Plans.filesIn(Path.of(folder))) {
                    Plan plan = Files.size(file) < 40_000 ? Plan.load(file) : null;
                    if (plan != null && plan.ranks() == world.size()) {
                        Plans.check(world, plan, 3);
                        System.out.println("ran " + file.getFileName());
                    }
                }
            }
        }
    }
}
