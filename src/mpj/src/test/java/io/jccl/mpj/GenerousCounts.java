package io.jccl.mpj;

import static io.jccl.mpj.Tour.left;
import static io.jccl.mpj.Tour.rank;
import static io.jccl.mpj.Tour.refused;
import static io.jccl.mpj.Tour.right;
import static io.jccl.mpj.Tour.size;
import static io.jccl.mpj.Tour.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.MPI;

/** The part of {@link Tour} whose receive counts are above what is sent, as MPJ Express allows. */
final class GenerousCounts {
    private GenerousCounts() {}

    static void run() {
        pastTheArray();
        for (int unit : new int[] {1, 50_000}) {
            scatterAndGather(unit);
        }
        objects();
        mistakes();
    }

    private static void pastTheArray() {
        int[] got = new int[3];
        world.Send(new int[] {1, 2}, 0, 2, MPI.INT, right, 0);
        assertThat(world.Recv(got, 1, Integer.MAX_VALUE, MPI.INT, left, 0).count)
                .isEqualTo(2);
        assertThat(got).containsExactly(0, 1, 2);
        world.Sendrecv(new int[] {3, 4}, 0, 1, MPI.INT2, right, 0, got, 0, 100, MPI.INT2, left, 0);
        assertThat(got).containsExactly(3, 4, 2);

        String[] word = new String[1];
        world.Send(new String[] {"a"}, 0, 1, MPI.OBJECT, right, 0);
        world.Irecv(word, 0, 100, MPI.OBJECT, left, 0).Wait();
        assertThat(word).containsExactly("a");

        world.Send(new int[4], 0, 4, MPI.INT, right, 0);
        refused("TRUNCATE", "room for 12 bytes", () -> world.Recv(got, 0, 100, MPI.INT, left, 0));
        refused("BUFFER", "", () -> world.Recv(got, 4, 1, MPI.INT, left, 0));
    }

    /** Rank k's block has k units. The root's own block overlaps what it sends. */
    private static void scatterAndGather(int unit) {
        int root = 1;
        int room = size * unit;
        int[] counts = IntStream.range(0, size).map(k -> k * unit).toArray();
        int[] displs = IntStream.range(0, size).map(k -> k * room).toArray();
        int[] data = rank == root ? IntStream.range(0, size * room + 1).toArray() : new int[room + 1];
        int offset = rank == root ? 2 * room : 1;
        world.Scatterv(data, 0, rank == root ? counts : null, displs, MPI.INT, data, offset, 9 * room, MPI.INT, root);
        assertThat(Arrays.copyOfRange(data, offset, offset + counts[rank]))
                .isEqualTo(IntStream.range(displs[rank], displs[rank] + counts[rank])
                        .toArray());
        assertThat(data[offset + counts[rank]]).isEqualTo(rank == root ? offset + unit : 0);

        int[] all = new int[size * room];
        Arrays.fill(all, -1);
        Arrays.fill(all, 0, counts[rank], rank);
        world.Gatherv(all, 0, counts[rank], MPI.INT, all, 0, filled(room), displs, MPI.INT, root);
        if (rank == root) {
            assertThat(Arrays.copyOfRange(all, room, all.length))
                    .isEqualTo(IntStream.range(room, all.length)
                            .map(i -> i % room < counts[i / room] ? i / room : -1)
                            .toArray());
        }
    }

    private static void objects() {
        String[] words = rank == 0 ? new String[] {"a"} : new String[] {"b", "c"};
        world.Bcast(words, 0, words.length, MPI.OBJECT, 0);
        assertThat(String.join("", words)).isEqualTo(rank == 0 ? "a" : "ac");

        String[] got = new String[2];
        world.Scatterv(words, 0, filled(1), filled(0), MPI.OBJECT, got, 0, 5, MPI.OBJECT, 0);
        assertThat(got).containsExactly("a", null);
        String[] all = new String[2 * size];
        int[] displs = IntStream.range(0, size).map(k -> 2 * k).toArray();
        world.Gatherv(got, 0, 1, MPI.OBJECT, all, 0, filled(2), displs, MPI.OBJECT, 0);
        assertThat(all).endsWith(rank == 0 ? "a" : null, (String) null);
    }

    /** Only the receiver fails, and the communicator goes on. */
    private static void mistakes() {
        int[] two = new int[2];
        int[] displs = IntStream.range(0, size).toArray();
        refused(
                "TRUNCATE",
                "room for 4",
                () -> world.Scatterv(two, 0, filled(2), filled(0), MPI.INT, new int[2], 0, 1, MPI.INT, 0));
        refused(
                "NOT_SAME",
                "FLOAT32",
                () -> world.Scatterv(two, 0, filled(1), filled(0), MPI.INT, new float[2], 0, 2, MPI.FLOAT, 0));
        refused(
                "TRUNCATE",
                "room for 1",
                () -> world.Scatterv(
                        new String[2], 0, filled(2), filled(0), MPI.OBJECT, new String[2], 0, 1, MPI.OBJECT, 0));
        Runnable gather = () ->
                world.Gatherv(two, 0, rank == 2 ? 2 : 1, MPI.INT, new int[size], 0, filled(1), displs, MPI.INT, 0);
        if (rank == 0) {
            refused("TRUNCATE", "rank 2 sends 8 bytes", gather);
        } else {
            gather.run();
        }
    }

    private static int[] filled(int value) {
        return IntStream.range(0, size).map(_ -> value).toArray();
    }
}
