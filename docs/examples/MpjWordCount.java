import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

/** Counts the words of its arguments, as a program for MPJ Express would. Start it with {@code jccl run-mpj}. */
public class MpjWordCount {
    record Counts(TreeMap<String, Integer> ofWord) implements Serializable {}

    static class Merge extends User_function {
        @Override
        public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
            for (int i = 0; i < count; i++) {
                Map<String, Integer> sums = ((Counts[]) inOut)[inOutOffset + i].ofWord();
                ((Counts[]) in)[inOffset + i].ofWord().forEach((word, times) -> sums.merge(word, times, Integer::sum));
            }
        }
    }

    public static void main(String[] args) {
        String[] words = MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();

        Counts[] own = {new Counts(new TreeMap<>())};
        for (int i = rank; i < words.length; i += MPI.COMM_WORLD.Size()) {
            own[0].ofWord().merge(words[i], 1, Integer::sum);
        }
        Counts[] all = new Counts[1];
        MPI.COMM_WORLD.Reduce(own, 0, all, 0, 1, MPI.OBJECT, new Op(new Merge(), true), 0);
        if (rank == 0) {
            System.out.println("counts " + all[0].ofWord());
        }
        MPI.Finalize();
    }
}
