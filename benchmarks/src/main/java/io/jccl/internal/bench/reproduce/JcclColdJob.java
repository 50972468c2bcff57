package io.jccl.internal.bench.reproduce;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;

/** A {@link ColdJob} on jccl. */
public final class JcclColdJob extends ColdJob {
    private final Communicator world = Jccl.init();

    private JcclColdJob() {}

    public static void main(String[] args) throws Exception {
        JcclColdJob job = new JcclColdJob();
        job.run(args[0]);
        job.world.close();
    }

    @Override
    protected int rank() {
        return world.rank();
    }

    @Override
    protected int ranks() {
        return world.size();
    }

    @Override
    protected void shift(double[] out, int to, double[] in, int from) {
        world.sendRecv(Span.of(out), to, Span.of(in), from, 0);
    }

    @Override
    protected double sum(double value) {
        return world.allReduce(value, ReduceOp.SUM);
    }

    @Override
    protected void sum(float[] values) {
        world.allReduce(Span.of(values), ReduceOp.SUM);
    }
}
