package io.jccl.mpj;

import static io.jccl.mpj.Tour.rank;
import static io.jccl.mpj.Tour.refused;
import static io.jccl.mpj.Tour.size;
import static io.jccl.mpj.Tour.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import mpi.CartParms;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ShiftParms;

/** The part of {@link Tour} that makes groups, communicators and topologies. */
final class EveryCommunicator {
    private EveryCommunicator() {}

    static void run() {
        groups();
        communicators();
        intercommunicators();
        topologies();
    }

    @SuppressWarnings("removal")
    private static void groups() {
        Group all = world.Group();
        assertThat(Group.Compare(world.group, all)).isEqualTo(MPI.IDENT);
        assertThat(world.Split(rank, 0).group.Size()).isOne();
        Group some = all.Incl(new int[] {2, 0});
        Group first = all.Range_incl(new int[][] {{0, 1, 1}});
        assertThat(some.Rank()).isEqualTo(rank == 2 ? 0 : rank == 0 ? 1 : MPI.UNDEFINED);
        assertThat(members(Group.Union(some, first))).containsExactly(2, 0, 1);
        assertThat(members(Group.Intersection(some, first))).containsExactly(0);
        assertThat(members(Group.Difference(some, first))).containsExactly(2);
        assertThat(members(some.Excl(new int[] {0}))).containsExactly(0);
        assertThat(Group.Translate_ranks(all, new int[] {0, 1, MPI.PROC_NULL}, some))
                .containsExactly(1, MPI.UNDEFINED, MPI.PROC_NULL);
        assertThat(Group.Compare(some, all.Incl(new int[] {0, 2}))).isEqualTo(MPI.SIMILAR);
        assertThat(Group.Compare(first.Range_excl(new int[][] {{1, 0, -1}}), MPI.GROUP_EMPTY))
                .isEqualTo(MPI.IDENT);
        refused("RANK", "twice", () -> all.Incl(new int[2]));
        refused("GROUP", "null", MPI.GROUP_NULL::Size);
        some.free();
        some.finalize();
    }

    private static int[] members(Group group) {
        return Group.Translate_ranks(group, IntStream.range(0, group.Size()).toArray(), world.Group());
    }

    private static void communicators() {
        world.Attr_put(3, 4);
        Comm copy = (Comm) world.clone();
        world.Attr_delete(3);
        assertThat(copy.Attr_get(3)).isEqualTo(4);
        assertThat(world.Attr_get(MPI.TAG_UB)).isEqualTo(Integer.MAX_VALUE);
        refused("KEYVAL", "attribute 3", () -> world.Attr_get(3));
        assertThat(Comm.Compare(world, copy)).isEqualTo(MPI.CONGRUENT);
        assertThat(Comm.Compare(world, world.Split(0, -rank))).isEqualTo(MPI.SIMILAR);
        assertThat(Comm.Compare(world, MPI.COMM_SELF)).isEqualTo(MPI.UNEQUAL);
        copy.Free();
        assertThat(copy.Is_null()).isTrue();
        refused("COMM", "freed", copy::Rank);
        refused("COMM", "cannot be freed", world::Free);

        Group last = world.Group().Incl(new int[] {2, 1});
        for (Intracomm part : new Intracomm[] {
            world.Create(last), world.Creat(last), world.Split(last.Rank() < 0 ? MPI.UNDEFINED : 0, -rank)
        }) {
            assertThat(part == null ? MPI.UNDEFINED : part.Rank()).isEqualTo(last.Rank());
        }
    }

    /** The even ranks face the odd ones. */
    private static void intercommunicators() {
        Intracomm half = world.Split(rank % 2, rank);
        Comm peer = half.Rank() == 0 ? world : MPI.COMM_NULL;
        Intercomm inter =
                (Intercomm) peer.Create_intercomm(half, 0, 1 - rank % 2, 9).clone();
        assertThat(inter.Test_inter()).isTrue();
        assertThat(inter.Remote_size()).isEqualTo(size - half.Size());
        int[] remote = members(inter.Remote_group());
        for (int other = 0; other < remote.length; other++) {
            inter.Isend(new Integer[] {rank}, 0, 1, MPI.OBJECT, other, 0);
        }
        for (int other = 0; other < remote.length; other++) {
            Integer[] got = new Integer[1];
            int source = inter.Irecv(got, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 0).Wait().source;
            assertThat(got[0]).isEqualTo(remote[source]).isEqualTo(2 * source + 1 - rank % 2);
        }
        assertThat(inter.Merge(rank % 2 == 0).Rank()).isEqualTo(half.Rank() + (rank % 2 == 0 ? remote.length : 0));
        refused(half.Rank() == 0 ? "RANK" : "ARG", "", () -> world.Create_intercomm(half, 0, size, 9));
    }

    private static void topologies() {
        int[] dims = new int[2];
        Cartcomm.Dims_create(6, dims);
        assertThat(dims).containsExactly(3, 2);
        assertThat(world.Topo_test()).isEqualTo(MPI.UNDEFINED);

        Cartcomm grid = world.Create_cart(new int[] {1, 2}, new boolean[] {true, false}, true);
        assertThat(grid == null).isEqualTo(rank >= 2);
        if (grid != null) {
            CartParms parms = ((Cartcomm) grid.clone()).Get();
            assertThat(parms.periods).containsExactly(true, false);
            assertThat(parms.coords).containsExactly(grid.Coords(rank)).containsExactly(0, rank);
            assertThat(grid.Rank(new int[] {-1, 1})).isEqualTo(1);
            ShiftParms shift = grid.Shift(1, 1);
            assertThat(new int[] {shift.rank_source, shift.rank_dest})
                    .containsExactly(rank == 0 ? new int[] {MPI.PROC_NULL, 1} : new int[] {0, MPI.PROC_NULL});
            assertThat(grid.Sub(new boolean[] {false, true}).Get().dims).containsExactly(2);
            assertThat(grid.Map(new int[] {1}, new boolean[1])).isEqualTo(rank == 0 ? 0 : MPI.UNDEFINED);
            assertThat(grid.Topo_test()).isEqualTo(MPI.CART);
        }

        Graphcomm graph = world.Create_graph(new int[] {2, 3, 4}, new int[] {1, 2, 0, 0}, false);
        if (rank < 3) {
            assertThat(graph.Topo_test()).isEqualTo(MPI.GRAPH);
            assertThat(graph.Get().index).containsExactly(2, 3, 4);
            assertThat(graph.Neighbours(0)).containsExactly(1, 2);
            assertThat(graph.Map(new int[] {0, 0}, new int[0])).isEqualTo(rank < 2 ? rank : MPI.UNDEFINED);
        }
    }
}
