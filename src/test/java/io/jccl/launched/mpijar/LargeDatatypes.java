package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A program for two ranks with small heaps: datatypes of many elements, many columns and many levels. */
public final class LargeDatatypes {
    private interface Use {
        void with(DoubleBuffer buffer) throws MPIException;
    }

    private LargeDatatypes() {}

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        world.setErrhandler(MPI.ERRORS_RETURN);
        paddedStructs(world);
        columns(world);
        nestedStructs(world);
        buffersAreLetGo(world);
        System.out.println("passed");
        MPI.Finalize();
    }

    private static void paddedStructs(Intracomm world) throws MPIException {
        int count = 2_000_000;
        Datatype struct =
                Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.INT, MPI.DOUBLE});
        struct.commit();
        ByteBuffer structs = MPI.newByteBuffer(16 * count);
        for (int i = 0; i < count && world.getRank() == 0; i++) {
            structs.putInt(16 * i, i).putInt(16 * i + 4, -1).putDouble(16 * i + 8, i + 0.5);
        }
        world.bcast(structs, count, struct, 0);
        assertThat(IntStream.range(0, count)
                        .allMatch(i -> structs.getInt(16 * i) == i && structs.getDouble(16 * i + 8) == i + 0.5))
                .isTrue();
        assertThat(structs.getInt(16 * count - 12)).isEqualTo(world.getRank() - 1);
    }

    private static void columns(Intracomm world) throws MPIException {
        int rows = 4;
        int columns = 300_000;
        Datatype column = Datatype.createResized(Datatype.createVector(rows, 1, columns, MPI.INT), 0, Integer.BYTES);
        column.commit();
        int[] matrix = new int[rows * columns];
        int peer = 1 - world.getRank();
        world.sendRecv(
                IntStream.range(0, matrix.length).toArray(),
                matrix.length,
                MPI.INT,
                peer,
                0,
                matrix,
                columns,
                column,
                peer,
                0);
        assertThat(IntStream.range(0, matrix.length).allMatch(i -> matrix[i] == i % columns * rows + i / columns))
                .isTrue();
    }

    private static void nestedStructs(Intracomm world) throws MPIException {
        int levels = 5000;
        Datatype nested = nest(levels);
        int[] evens = new int[levels + 1];
        int peer = 1 - world.getRank();
        assertThat(world.sendRecv(
                                IntStream.range(0, 2 * evens.length).toArray(),
                                1,
                                nested,
                                peer,
                                0,
                                evens,
                                evens.length,
                                MPI.INT,
                                peer,
                                0)
                        .getElements(nested))
                .isEqualTo(evens.length);
        assertThat(Arrays.mismatch(
                        evens, IntStream.rangeClosed(0, levels).map(i -> 2 * i).toArray()))
                .isEqualTo(-1);
        assertThatThrownBy(() -> nest(10 * levels)).hasMessageContaining("nested over 256 deep");
    }

    private static Datatype nest(int levels) throws MPIException {
        Datatype nested = MPI.INT;
        for (int level = 0; level < levels; level++) {
            nested = Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.INT, nested});
        }
        nested.commit();
        return nested;
    }

    private static void buffersAreLetGo(Intracomm world) throws MPIException {
        int peer = 1 - world.getRank();
        Map<String, Use> uses = new LinkedHashMap<>();
        for (int count : new int[] {2, 40_000}) {
            Datatype vector = Datatype.createVector(count, 1, 2, MPI.DOUBLE);
            vector.commit();
            uses.put("bcast of " + count, buffer -> world.bcast(buffer, 1, vector, 0));
            uses.put("allReduce of " + count, buffer -> world.allReduce(buffer, count, MPI.DOUBLE, MPI.SUM));
            uses.put(
                    "iAllReduce of " + count,
                    buffer ->
                            world.iAllReduce(buffer, count, MPI.DOUBLE, MPI.SUM).waitFor());
            uses.put("allGather of " + count, buffer -> world.allGather(buffer, count, MPI.DOUBLE));
            uses.put(
                    "sendRecv of " + count,
                    buffer -> world.sendRecv(buffer, 1, vector, peer, 0, MPI.slice(buffer, 1), 1, vector, peer, 0));
            uses.put("send or recv of " + count, buffer -> {
                if (peer == 1) {
                    world.send(buffer, 1, vector, peer, 0);
                } else {
                    world.recv(buffer, 1, vector, peer, 0);
                }
            });
            uses.put(
                    "iSend or iRecv of " + count,
                    buffer -> (peer == 1
                                    ? world.iSend(buffer, 1, vector, peer, 0)
                                    : world.iRecv(buffer, 1, vector, peer, 0))
                            .waitFor());
        }
        Map<String, Boolean> kept = new LinkedHashMap<>();
        for (Map.Entry<String, Use> use : uses.entrySet()) {
            WeakReference<double[]> array = used(use.getValue());
            System.gc();
            kept.put(use.getKey(), !array.refersTo(null));
        }
        assertThat(kept).doesNotContainValue(true);
    }

    private static WeakReference<double[]> used(Use use) throws MPIException {
        double[] array = new double[80_000];
        use.with(DoubleBuffer.wrap(array));
        return new WeakReference<>(array);
    }
}
