package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * An algorithm on a vector that can run in any {@link Team}, so that a hierarchical algorithm can use it between hosts.
 */
interface TeamAlgorithm extends Algorithm {
    /** The root, if there is one, is the team's first rank. A broadcast has its data in {@code output}. */
    void among(Steps steps, Team team, Slice input, Slice output);

    @Override
    List<? extends TeamAlgorithm> variants(Topology topology);
}
