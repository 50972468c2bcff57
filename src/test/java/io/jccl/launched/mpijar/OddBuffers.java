package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.UserFunction;

/** A program for two ranks: buffers in Java's default byte order, and arrays of booleans. */
public final class OddBuffers {
    private OddBuffers() {}

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        world.setErrhandler(MPI.ERRORS_RETURN);
        typedViews(world, ByteBuffer::allocateDirect);
        typedViews(world, ByteBuffer::allocate);
        byteBuffers(world);
        booleans(world);
        System.out.println("passed");
        MPI.Finalize();
    }

    private static void typedViews(Intracomm world, IntFunction<ByteBuffer> bytes) throws MPIException {
        int peer = 1 - world.getRank();
        int count = 50_001;
        DoubleBuffer doubles = bytes.apply(8 * count).asDoubleBuffer();
        IntStream.range(0, count).forEach(i -> doubles.put(i, i + 1.5));
        world.allReduce(doubles, count, MPI.DOUBLE, MPI.SUM);
        assertThat(IntStream.range(0, count).allMatch(i -> doubles.get(i) == 2 * i + 3))
                .isTrue();

        FloatBuffer floats = bytes.apply(4).asFloatBuffer();
        world.iAllReduce(MPI.newFloatBuffer(1).put(0, 1.5f), floats, 1, MPI.FLOAT, MPI.SUM)
                .waitFor();
        assertThat(floats.get(0)).isEqualTo(3);

        ShortBuffer shorts = bytes.apply(4).asShortBuffer().put(0, new short[] {200, 300});
        world.reduceScatterBlock(shorts, 1, MPI.SHORT, MPI.SUM);
        assertThat(shorts.get(0)).isEqualTo((short) (peer == 1 ? 400 : 600));

        CharBuffer chars = bytes.apply(4).asCharBuffer();
        world.allGather(new char[] {peer == 1 ? 'o' : 'k'}, 1, MPI.CHAR, chars, 1, MPI.CHAR);
        assertThat(chars.toString()).isEqualTo("ok");

        LongBuffer longs = bytes.apply(8).asLongBuffer().put(0, 255);
        world.allReduce(
                longs,
                1,
                MPI.LONG,
                new Op(
                        new UserFunction() {
                            @Override
                            public void call(Object in, Object inOut, int length, Datatype type) {
                                ((long[]) inOut)[0] += ((long[]) in)[0];
                            }
                        },
                        true));
        assertThat(longs.get(0)).isEqualTo(510);

        Datatype evens = Datatype.createVector(2, 1, 2, MPI.INT);
        evens.commit();
        IntBuffer ints = bytes.apply(16).asIntBuffer();
        Prequest receive = world.recvInit(MPI.slice(ints, 1), 1, evens, peer, 0);
        Prequest send = world.sendInit(ints, 1, evens, peer, 0);
        for (int step = 1; step < 3; step++) {
            ints.put(0, step).put(2, -step);
            Prequest.startAll(new Prequest[] {receive, send});
            Prequest.waitAll(new Prequest[] {receive, send});
            int[] array = new int[4];
            world.sendRecv(ints, 4, MPI.INT, peer, 1, array, 4, MPI.INT, peer, 1);
            assertThat(array).containsExactly(step, step, -step, -step);
        }
    }

    private static void byteBuffers(Intracomm world) throws MPIException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(8).put(0, (byte) 2);
        assertThatThrownBy(() -> world.allReduce(bytes, new double[1], 1, MPI.DOUBLE, MPI.SUM))
                .hasMessageContaining("order(ByteOrder.nativeOrder())");
        assertThatThrownBy(() -> world.scan(new int[1], bytes, 1, MPI.INT, MPI.MAX))
                .hasMessageContaining("order(ByteOrder.nativeOrder())");
        world.allReduce(bytes, 8, MPI.BYTE, MPI.SUM);
        assertThat(bytes.get(0)).isEqualTo((byte) 4);
        world.bcast(bytes.putDouble(0, world.getRank() + 0.5), 1, MPI.DOUBLE, 1);
        assertThat(bytes.getDouble(0)).isEqualTo(1.5);
    }

    /** The op runs while the array is received into, and changes an element that the call does not name. */
    private static void booleans(Intracomm world) throws MPIException {
        int peer = 1 - world.getRank();
        boolean[] flags = {false, false, true, false};
        world.allReduce(
                new boolean[] {peer == 0},
                flags,
                1,
                MPI.BOOLEAN,
                new Op(
                        new UserFunction() {
                            @Override
                            public void call(Object in, Object inOut, int length, Datatype type) {
                                ((boolean[]) inOut)[0] |= ((boolean[]) in)[0];
                                flags[3] = true;
                            }
                        },
                        true));
        assertThat(flags).containsExactly(true, false, true, true);
        world.sendRecv(new boolean[] {false, true}, 2, MPI.BOOLEAN, peer, 0, flags, 4, MPI.BOOLEAN, peer, 0);
        assertThat(flags).containsExactly(false, true, true, true);
        flags[0] = peer == 0;
        world.sendRecvReplace(flags, 2, MPI.BOOLEAN, peer, 0, peer, 0);
        assertThat(flags).containsExactly(peer == 1, true, true, true);
    }
}
