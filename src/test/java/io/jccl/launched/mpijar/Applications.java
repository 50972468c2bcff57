package io.jccl.launched.mpijar;

import java.util.Arrays;
import mpi.MPI;

/** A program that prints its number among the launcher's programs, and then ends the job with status 7. */
public final class Applications {
    private Applications() {}

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        int[] numbers = new int[MPI.COMM_WORLD.getSize()];
        numbers[MPI.COMM_WORLD.getRank()] = (Integer) MPI.COMM_WORLD.getAttr(MPI.APPNUM);
        MPI.COMM_WORLD.allGather(numbers, 1, MPI.INT);
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.println("numbers " + Arrays.toString(numbers));
            MPI.COMM_WORLD.abort(7);
        }
        MPI.COMM_WORLD.recv(numbers, 1, MPI.INT, 0, 0);
    }
}
