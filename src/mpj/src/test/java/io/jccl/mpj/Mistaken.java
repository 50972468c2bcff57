package io.jccl.mpj;

import mpi.MPI;

/** Ends the job in the way that its argument names. */
public final class Mistaken {
    private Mistaken() {}

    public static void main(String[] args) {
        String way = MPI.Init(args)[0];
        if (MPI.COMM_WORLD.Rank() == 1) {
            if (way.equals("abort")) {
                MPI.COMM_WORLD.Abort(9);
            } else if (way.equals("fatal")) {
                MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
            }
            MPI.COMM_WORLD.Send(new int[1], 0, 1, MPI.INT, 5, 0);
        }
        MPI.Finalize();
    }
}
