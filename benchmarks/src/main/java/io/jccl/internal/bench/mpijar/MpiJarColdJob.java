package io.jccl.internal.bench.mpijar;

import io.jccl.internal.bench.reproduce.ColdJob;
import mpi.MPI;
import mpi.MPIException;

/** A {@link ColdJob} on mpi.jar, with no jccl in the process. */
public final class MpiJarColdJob extends ColdJob {
    private final double[] scalar = new double[1];
    private final int rank;
    private final int ranks;

    private MpiJarColdJob() throws MPIException {
        MPI.Init(new String[0]);
        rank = MPI.COMM_WORLD.getRank();
        ranks = MPI.COMM_WORLD.getSize();
    }

    public static void main(String[] args) throws Exception {
        new MpiJarColdJob().run(args[0]);
        MPI.Finalize();
    }

    @Override
    protected int rank() {
        return rank;
    }

    @Override
    protected int ranks() {
        return ranks;
    }

    @Override
    protected void shift(double[] out, int to, double[] in, int from) throws MPIException {
        MPI.COMM_WORLD.sendRecv(out, out.length, MPI.DOUBLE, to, 0, in, in.length, MPI.DOUBLE, from, 0);
    }

    @Override
    protected double sum(double value) throws MPIException {
        scalar[0] = value;
        MPI.COMM_WORLD.allReduce(scalar, 1, MPI.DOUBLE, MPI.SUM);
        return scalar[0];
    }

    @Override
    protected void sum(float[] values) throws MPIException {
        MPI.COMM_WORLD.allReduce(values, values.length, MPI.FLOAT, MPI.SUM);
    }
}
