package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * The running result streams from rank 0 to the last rank, chunk behind chunk. For both kinds of scan.
 *
 * <p>p − 1 steps to fill the pipeline; each rank sends and combines n bytes.
 */
final class RingScan implements Algorithm {
    @Override
    public String name() {
        return "ring";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team chain = topology.everyone(role.rank());
        Slice input = Slice.input(0);
        Slice output = Slice.output(0);
        Slice running = input;
        if (role.collective() == Collective.SCAN) {
            if (chain.isFirst()) {
                steps.copy(input, output);
            } else {
                steps.recvPrepend(chain.behind(1), input, output);
                steps.nextRound();
                running = output;
            }
        } else if (!chain.isFirst()) {
            steps.recv(chain.behind(1), output);
            if (!chain.isLast()) {
                running = steps.scratchLike(input);
                steps.reduce(output, input, running);
                steps.nextRound();
            }
        }
        if (!chain.isLast()) {
            steps.send(chain.ahead(1), running);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.chainInRankOrder(topology, (double) bytes).reducing((double) bytes);
    }

    @Override
    public boolean takesTurns(long bytes) {
        return bytes <= Cost.STAGE_BYTES;
    }

    @Override
    public boolean streams(boolean skewed) {
        return true;
    }
}
