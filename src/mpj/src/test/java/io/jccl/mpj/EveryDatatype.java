package io.jccl.mpj;

import static io.jccl.mpj.Tour.left;
import static io.jccl.mpj.Tour.rank;
import static io.jccl.mpj.Tour.refused;
import static io.jccl.mpj.Tour.right;
import static io.jccl.mpj.Tour.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpjbuf.BufferFactory;

/** The part of {@link Tour} that derives datatypes and packs. */
final class EveryDatatype {
    private EveryDatatype() {}

    @SuppressWarnings("removal")
    static void run() {
        Datatype pair = Datatype.Contiguous(2, MPI.INT);
        pair.Commit();
        check(pair, 0, 2, 5, 6, 7, 8);
        check(Datatype.Vector(2, 1, 2, pair), 0, 6, 5, 6, 9, 10, 11, 12, 15, 16);
        check(Datatype.Hvector(2, 1, 3, pair), 0, 5, 5, 6, 8, 9, 10, 11, 13, 14);
        check(Datatype.Indexed(new int[] {1, 1}, new int[] {1, -1}, pair), -2, 4, 7, 8, 3, 4, 13, 14, 9, 10);
        check(Datatype.Hindexed(new int[] {1}, new int[] {1}, pair), 1, 3, 6, 7, 8, 9);
        Datatype padded =
                Datatype.Struct(new int[] {1, 1, 1}, new int[] {-1, 0, 3}, new Datatype[] {MPI.LB, MPI.INT, MPI.UB});
        check(padded, -1, 3, 5, 9);
        // A marker decides its bound even where data lies beyond it.
        check(
                Datatype.Struct(new int[] {1, 1}, new int[] {0, 7}, new Datatype[] {padded, MPI.INT}),
                -1,
                3,
                5,
                12,
                9,
                16);
        check(Datatype.Struct(new int[] {1, 1}, new int[] {1, 4}, new Datatype[] {MPI.INT, MPI.UB}), 1, 4, 6, 9);
        assertThat(new int[] {pair.getType(), pair.getByteSize()}).containsExactly(MPI.INT.baseType, 4);
        refused(
                "TYPE",
                "different base types",
                () -> Datatype.Struct(new int[] {1, 1}, new int[2], new Datatype[] {MPI.INT, MPI.LONG}));
        pair.free();
        pair.finalize();
        packing();
    }

    /** Checks the bounds, and which elements two of the type pick from offset 5. */
    private static void check(Datatype type, int lower, int upper, int... picked) {
        assertThat(new int[] {type.Lb(), type.Ub(), type.Extent(), 2 * type.Size()})
                .containsExactly(lower, upper, upper - lower, picked.length);
        int[] got = new int[picked.length];
        world.Sendrecv(IntStream.range(0, 20).toArray(), 5, 2, type, right, 0, got, 0, got.length, MPI.INT, left, 0);
        assertThat(got).containsExactly(picked);
    }

    private static void packing() {
        byte[] packed = new byte[world.Pack_size(2, MPI.INT) + 200];
        int position = world.Pack(new int[] {0, 1, rank}, 1, 2, MPI.INT, packed, 0);
        position = world.Pack(new String[] {"from " + rank}, 0, 1, MPI.OBJECT, packed, position);
        world.Send(packed, 0, position, MPI.PACKED, right, 0);

        mpjbuf.Buffer buffer = new mpjbuf.Buffer(BufferFactory.create(4), MPI.RECV_OVERHEAD, 4);
        world.Recv(buffer, 0, position, MPI.PACKED, left, 0);
        int[] ints = new int[2];
        String[] text = new String[1];
        assertThat(world.Unpack(buffer, world.Unpack(buffer, 0, ints, 0, 2, MPI.INT), text, 0, 1, MPI.OBJECT))
                .isEqualTo(position);
        assertThat(ints).containsExactly(1, left);
        assertThat(text).containsExactly("from " + left);

        buffer.clear();
        int end = world.Pack(new long[100], 0, 100, MPI.LONG, buffer, world.Pack(ints, 1, 1, MPI.INT, buffer, 0));
        buffer.commit();
        world.Unpack(buffer.array(end), 0, ints, 0, 1, MPI.INT);
        assertThat(ints[0]).isEqualTo(left);
        assertThat(buffer.getStaticBuffer().capacity()).isGreaterThanOrEqualTo(804);
        BufferFactory.destroy(buffer.getStaticBuffer());
        buffer.free();

        refused("TRUNCATE", "do not fit", () -> world.Pack(ints, 0, 2, MPI.INT, new byte[7], 0));
        refused("TRUNCATE", "whole objects", () -> world.Unpack(Arrays.copyOf(packed, 20), 8, text, 0, 1, MPI.OBJECT));
    }
}
