package io.jccl.launched.mpijar;

import static io.jccl.launched.mpijar.Tour.WORLD;
import static io.jccl.launched.mpijar.Tour.committed;
import static io.jccl.launched.mpijar.Tour.content;
import static io.jccl.launched.mpijar.Tour.direct;
import static io.jccl.launched.mpijar.Tour.note;
import static io.jccl.launched.mpijar.Tour.rank;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.CartParms;
import mpi.Comm;
import mpi.Datatype;
import mpi.DistGraphNeighbors;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FileView;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Freeable;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Group;
import mpi.Info;
import mpi.Int2;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShortInt;
import mpi.Struct;
import mpi.UserFunction;

/** The part of {@link Tour} that asks the environment, and each kind of MPI's objects, all that they can tell. */
final class EveryObject {
    private EveryObject() {}

    /** A field of every kind. */
    private static final class Everything extends Struct {
        final int[] offsets;

        Everything() throws MPIException {
            offsets = new int[] {
                addByte(),
                addByte(3),
                addChar(),
                addChar(3),
                addShort(),
                addShort(3),
                addInt(),
                addInt(2),
                addLong(),
                addLong(2),
                addFloat(),
                addFloat(3),
                addDouble(),
                addDouble(2),
                addStruct(MPI.int2),
                addStruct(MPI.int2, 2),
                addData(INT),
                addData(MPI.SHORT, 2)
            };
        }

        @Override
        protected Everything.Data newData() {
            return new Everything.Data();
        }

        final class Data extends Struct.Data {}
    }

    static void run() throws MPIException {
        environment();
        buffers();
        datatypes();
        pairs();
        userFunctions();
        complexNumbers();
        infos();
        groups();
        communicators();
        intercommunicators();
        grids();
        graphs();
    }

    private static void environment() throws MPIException {
        double start = MPI.wtime();
        MPI.pControl(0, null);
        note(
                "environment",
                MPI.isInitialized(),
                MPI.queryThread(),
                MPI.isThreadMain(),
                MPI.wtick() > 0,
                MPI.wtime() >= start,
                MPI.getVersion().getVersion(),
                MPI.getVersion().getSubVersion(),
                MPI.getLibVersion().isEmpty(),
                MPI.getProcessorName(),
                Intercomm.getParent().isNull());
        for (int key : new int[] {MPI.HOST, MPI.IO, MPI.WTIME_IS_GLOBAL, MPI.APPNUM, MPI.LASTUSEDCODE}) {
            note("attribute " + key, WORLD.getAttr(key));
        }
        MPIException made = new MPIException("made");
        note(
                "exception",
                made.getErrorCode(),
                made.getErrorClass(),
                new MPIException(made).getCause().getMessage());
        FileView view = new FileView(3, INT, MPI.LONG, "native");
        note(
                "view",
                view.getDisp(),
                view.getEType().getName(),
                view.getFileType().getName(),
                view.getDataRep());
    }

    private static void buffers() {
        note(
                "slices of buffers",
                MPI.slice(MPI.newByteBuffer(5).put(2, (byte) 1), 2).get(0),
                MPI.slice(MPI.newCharBuffer(5).put(2, 'a'), 2).get(0),
                MPI.slice(MPI.newShortBuffer(5).put(2, (short) 2), 2).get(0),
                MPI.slice(MPI.newLongBuffer(5).put(2, 3), 2).get(0),
                MPI.slice(MPI.newFloatBuffer(5).put(2, 4), 2).get(0),
                MPI.slice(MPI.newDoubleBuffer(5).put(2, 5), 2).get(0));
        note(
                "slices of arrays",
                MPI.slice(new byte[] {0, 1, 0}, 1).getShort(0),
                MPI.slice(new char[] {'a', 'b'}, 1).get(0),
                MPI.slice(new short[] {0, 2}, 1).get(0),
                MPI.slice(new long[] {0, 3}, 1).get(0),
                MPI.slice(new float[] {0, 4}, 1).get(0),
                MPI.slice(new double[] {0, 5}, 1).get(0));
    }

    private static void datatypes() throws MPIException {
        Datatype type = committed(Datatype.createHIndexed(new int[] {1, 2}, new int[] {12, 0}, INT));
        type.setName("scattered");
        int key = Datatype.createKeyval();
        type.setAttr(key, List.of(1, 2));
        Datatype copy = type.dup();
        note(
                "datatype",
                type.getName(),
                copy.getName(),
                type.clone().getExtent(),
                type.getAttr(key),
                copy.getAttr(key),
                WORLD.packSize(2, type));
        type.deleteAttr(key);
        note("datatype's attribute", type.getAttr(key));
        Datatype.freeKeyval(key);

        byte[] packed = new byte[20];
        IntBuffer unpacked = direct(4);
        WORLD.pack(new int[] {7, 8, 9}, 3, INT, packed, 4);
        note("unpacked", WORLD.unpack(packed, 4, unpacked, 1, type), content(unpacked));
        type.free();
        note("freed datatype", type.isNull(), copy.isNull(), MPI.DATATYPE_NULL.isNull());

        Everything everything = new Everything();
        byte[] two = new byte[2 * everything.getExtent()];
        note(
                "struct",
                everything.offsets,
                everything.getExtent(),
                everything.getType().getSize(),
                everything.<Everything.Data>getData(two).getBuffer().capacity(),
                everything
                        .<Everything.Data>getData(MPI.newByteBuffer(two.length), 1)
                        .getBuffer()
                        .capacity());
    }

    private static void pairs() throws MPIException {
        int value = rank == 0 ? 9 : 4;
        Int2.Data ints = MPI.int2.getData(MPI.newByteBuffer(16));
        ints.putValue(value);
        ints.putIndex(rank);
        WORLD.allReduce(ints.getBuffer(), 1, MPI.INT2, MPI.MINLOC);
        ShortInt.Data shorts = MPI.shortInt.getData(MPI.newByteBuffer(16));
        shorts.putValue((short) value);
        shorts.putIndex(rank);
        WORLD.allReduce(shorts.getBuffer(), 1, MPI.SHORT_INT, MPI.MINLOC);
        LongInt.Data longs = MPI.longInt.getData(MPI.newByteBuffer(16));
        longs.putValue(value);
        longs.putIndex(rank);
        WORLD.allReduce(longs.getBuffer(), 1, MPI.LONG_INT, MPI.MAXLOC);
        FloatInt.Data floats = MPI.floatInt.getData(MPI.newByteBuffer(16));
        floats.putValue(value);
        floats.putIndex(rank);
        WORLD.allReduce(floats.getBuffer(), 1, MPI.FLOAT_INT, MPI.MINLOC);
        DoubleInt.Data doubles = MPI.doubleInt.getData(MPI.newByteBuffer(16));
        doubles.putValue(-value);
        doubles.putIndex(rank);
        WORLD.allReduce(doubles.getBuffer(), 1, MPI.DOUBLE_INT, MPI.MAXLOC);
        note(
                "located",
                ints.getValue(),
                ints.getIndex(),
                shorts.getValue(),
                shorts.getIndex(),
                longs.getValue(),
                longs.getIndex(),
                floats.getValue(),
                floats.getIndex(),
                doubles.getValue(),
                doubles.getIndex());
    }

    /** Each of the two methods has a body of its own, for a subclass that overrides only the other. */
    private static void userFunctions() throws MPIException {
        UserFunction onArrays = new UserFunction() {
            @Override
            public void call(Object in, Object inOut, int count, Datatype type) {
                ((short[]) inOut)[1] += ((short[]) in)[0];
            }
        };
        ByteBuffer inOut = MPI.newByteBuffer(4).putShort(2, (short) 5);
        onArrays.call(MPI.newByteBuffer(4).putShort(0, (short) 3), inOut, 2, MPI.SHORT);
        UserFunction bare = new UserFunction() {};
        note(
                "user functions",
                inOut.getShort(2),
                catchThrowable(() -> bare.call(new int[1], new int[1], 1, INT)).getClass());
    }

    private static void complexNumbers() {
        double[] doubles = {1, 2, 3, 4};
        ByteBuffer bytes = MPI.newByteBuffer(32);
        bytes.asDoubleBuffer().put(doubles);
        for (DoubleComplex number : List.of(
                DoubleComplex.get(doubles),
                DoubleComplex.get(doubles, 1),
                DoubleComplex.get(DoubleBuffer.wrap(doubles)),
                DoubleComplex.get(DoubleBuffer.wrap(doubles), 1),
                DoubleComplex.get(bytes),
                DoubleComplex.get(bytes, 1))) {
            number.putReal(number.getReal() + 10);
            number.putImag(number.getImag() + 20);
            note("double complex", number.getBuffer().get(0), number.getBuffer().get(1));
        }
        float[] floats = {1, 2, 3, 4};
        bytes.asFloatBuffer().put(floats);
        for (FloatComplex number : List.of(
                FloatComplex.get(floats),
                FloatComplex.get(floats, 1),
                FloatComplex.get(FloatBuffer.wrap(floats)),
                FloatComplex.get(FloatBuffer.wrap(floats), 1),
                FloatComplex.get(bytes),
                FloatComplex.get(bytes, 1))) {
            number.putReal(number.getReal() + 10);
            number.putImag(number.getImag() + 20);
            note("float complex", number.getBuffer().get(0), number.getBuffer().get(1));
        }
    }

    private static void infos() throws MPIException {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        info.set("b", "3");
        Info copy = info.dup();
        info.delete("b");
        note(
                "info",
                info.size(),
                info.get("b"),
                copy.get("b"),
                copy.getKey(0),
                copy.clone().getKey(1),
                MPI.INFO_ENV.get("maxprocs"));
        info.free();
        Freeable freeable = copy;
        freeable.free();
        note("freed info", info.isNull(), copy.isNull(), MPI.INFO_NULL.isNull());
    }

    private static void groups() throws MPIException {
        Group all = WORLD.getGroup();
        Group ends = all.incl(new int[] {2, 0});
        Group upper = all.excl(new int[] {0});
        for (Group group : List.of(
                Group.union(ends, upper),
                Group.intersection(ends, upper),
                all.rangeExcl(new int[][] {{0, 2, 2}}),
                Group.difference(ends, all))) {
            int[] ranks = IntStream.range(0, group.getSize()).toArray();
            note(
                    "group",
                    Group.translateRanks(group, ranks, all),
                    group.getRank(),
                    Group.compare(group, all),
                    Group.compare(group, MPI.GROUP_EMPTY));
        }
        ends.free();
        note("freed group", ends.isNull(), upper.isNull());
    }

    private static void communicators() throws MPIException {
        Intracomm copy = WORLD.dupWithInfo(new Info());
        copy.setName("copy");
        copy.setInfo(new Info());
        int key = Comm.createKeyval();
        copy.setAttr(key, 5);
        Comm clone = copy.clone();
        copy.deleteAttr(key);
        note(
                "communicator",
                copy.getName(),
                WORLD.getName(),
                copy.getSize(),
                copy.isInter(),
                copy.getInfo().isNull(),
                copy.getAttr(key),
                clone.getAttr(key),
                copy.getRequest(),
                copy.getTopology());
        Comm.freeKeyval(key);
        copy.setErrhandler(MPI.ERRORS_RETURN);
        copy.callErrhandler(MPI.ERR_OTHER);
        clone.setErrhandler(copy.getErrhandler());
        clone.callErrhandler(MPI.ERR_OTHER);
        Comm[] plain = {clone.dup(), clone.clone(), clone.dupWithInfo(new Info()), clone.iDup()};
        noteCopies("plain", clone, plain);
        clone.disconnect();
        note("disconnected", clone.isNull());
    }

    /** Rank 1 faces ranks 2 and 0, whose leader is not their first. */
    private static void intercommunicators() throws MPIException {
        boolean alone = Tour.rank == 1;
        Intracomm local = WORLD.split(alone ? 0 : 1, -Tour.rank);
        Intercomm inter = WORLD.createIntercomm(local, alone ? 0 : 1, alone ? 0 : 1, 5);
        Intercomm started = inter.iDup();
        started.getRequest().waitFor();
        for (Intercomm each :
                new Intercomm[] {inter, inter.dup(), inter.clone(), inter.dupWithInfo(MPI.INFO_NULL), started}) {
            int[] got = new int[2];
            for (int peer = 0; peer < each.getRemoteSize(); peer++) {
                each.send(new int[] {Tour.rank}, 1, INT, peer, each.getRank());
            }
            for (int peer = 0; peer < each.getRemoteSize(); peer++) {
                note("probed across", each.probe(MPI.ANY_SOURCE, peer).getSource());
                note(
                        "received across",
                        each.recv(got, 2, INT, peer, MPI.ANY_TAG).getSource(),
                        got[0]);
            }
            each.barrier();
            note(
                    "intercommunicator",
                    each.isInter(),
                    each.getRank(),
                    each.getSize(),
                    Group.translateRanks(each.getRemoteGroup(), new int[] {0}, WORLD.getGroup())[0],
                    mpi.Comm.compare(each, inter),
                    mpi.Comm.compare(each, local),
                    each.merge(alone).getRank(),
                    each.merge(!alone).getRank());
        }
        inter.free();
    }

    private static void grids() throws MPIException {
        int[] dims = {0, 3, 0};
        CartComm.createDims(24, dims);
        CartComm grid = WORLD.createCart(new int[] {1, 3}, new boolean[] {false, true}, false);
        CartParms shape = grid.getTopo();
        note(
                "shape",
                dims,
                shape.getDimCount(),
                shape.getDim(1),
                shape.getPeriod(0),
                shape.getPeriod(1),
                shape.getCoord(1),
                grid.getRank(new int[] {0, -1}),
                grid.shift(1, 1).getRankSource(),
                grid.shift(0, 1).getRankSource(),
                grid.map(new int[] {2}, new boolean[1]));
        noteCopies("grid", grid, grid.clone(), grid.dupWithInfo(new Info()), grid.iDup());
    }

    private static void graphs() throws MPIException {
        int[] index = {1, 2};
        int[] edges = {1, 0};
        GraphComm star = WORLD.createGraph(new int[] {2, 3, 4}, new int[] {1, 2, 0, 0}, false);
        GraphParms shape = star.getDims();
        note(
                "star",
                shape.getIndexCount(),
                shape.getIndex(1),
                shape.getEdgeCount(),
                shape.getEdge(1),
                star.map(index, edges),
                WORLD.createGraph(index, edges, false).isNull());
        noteCopies("graph", star, star.dup(), star.clone(), star.dupWithInfo(new Info()), star.iDup());

        int[] previous = {(rank + 2) % 3};
        int[] next = {(rank + 1) % 3};
        for (GraphComm ring : List.of(
                WORLD.createDistGraph(new int[] {rank}, new int[] {1}, next, MPI.INFO_NULL, false),
                WORLD.createDistGraphAdjacent(previous, next, MPI.INFO_NULL, false),
                WORLD.createDistGraphAdjacent(previous, new int[] {7}, next, new int[] {8}, MPI.INFO_NULL, false))) {
            DistGraphNeighbors own = ring.getDistGraphNeighbors();
            note(
                    "ring",
                    own.getSource(0),
                    own.getDestination(0),
                    own.isWeighted() ? own.getDestinationWeight(0) : "unweighted");
        }
    }

    /** The last is from iDup. */
    private static void noteCopies(String name, Comm original, Comm... copies) throws MPIException {
        copies[copies.length - 1].getRequest().waitFor();
        for (Comm copy : copies) {
            note("copy of " + name, copy.getClass().getSimpleName(), Comm.compare(original, copy), copy.getTopology());
            copy.free();
        }
    }
}
