package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.MpiJar;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.ReduceOp;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.*;
import mpi.Group;
import mpi.Message;
import mpi.Op;
import mpi.Request;
import mpi.Status;

/** A program for three ranks that uses all of package {@code mpi}, and prints all that it finds. Both jars must print the same. */
public final class Tour {
    private static final List<String> FOUND = new ArrayList<>();
    static final Intracomm WORLD = MPI.COMM_WORLD;
    static int rank;

    private Tour() {}

    private interface Action {
        void run() throws MPIException;
    }

    private static final class Body extends Struct {
        final int flag = addByte();
        final int place = setOffset(8).addDouble(2);

        @Override
        protected Body.Data newData() {
            return new Body.Data();
        }

        final class Data extends Struct.Data {
            void fill(int value) {
                putByte(flag, (byte) value);
                putDouble(place, 1, value / 2.0);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        rank = WORLD.getRank();
        // Open MPI 4 has no ERR_PROC_ABORTED.
        for (java.lang.reflect.Field field : MPI.class.getFields()) {
            if (field.getType() == int.class && !field.getName().equals("ERR_PROC_ABORTED")) {
                FOUND.add(field.getName() + " " + field.get(null));
            }
        }
        datatypes();
        moves();
        reductions();
        messages();
        communicators();
        topologies();
        EveryCollective.run();
        EveryMessage.run();
        EveryObject.run();
        errors();
        try (Communicator wrapped = MpiJar.wrap(WORLD, Config.defaults().with("shm", "off"))) {
            note("wrapped", wrapped.allReduce(rank, ReduceOp.SUM));
        }
        MPI.Finalize();
        note("after", MPI.isFinalized());
        Files.write(Path.of(arguments[0] + rank), FOUND.stream().sorted().toList());
    }

    static void note(String what, Object... values) {
        FOUND.add(what + " " + Arrays.deepToString(values));
    }

    static int[] numbers(int count) {
        return IntStream.range(0, count).map(i -> 100 * rank + i).toArray();
    }

    static IntBuffer direct(int count) {
        return MPI.newIntBuffer(count).put(numbers(count)).limit(0);
    }

    static int[] content(IntBuffer buffer) {
        return IntStream.range(0, buffer.capacity())
                .map(buffer.duplicate().clear()::get)
                .toArray();
    }

    static Datatype committed(Datatype type) throws MPIException {
        type.commit();
        return type;
    }

    private static void datatypes() throws MPIException {
        Datatype column = Datatype.createVector(3, 2, 4, MPI.INT);
        List<Datatype> types = List.of(
                column,
                MPI.DOUBLE_INT,
                MPI.SHORT_INT,
                MPI.FLOAT_COMPLEX,
                Datatype.createHVector(2, 1, 18, column),
                Datatype.createIndexed(new int[] {1, 0, 2}, new int[] {5, 0, 2}, MPI.DOUBLE),
                Datatype.createResized(column, 0, 8),
                Datatype.createContiguous(2, MPI.LONG_INT),
                Datatype.createStruct(new int[] {1, 1}, new int[] {0, 30}, new Datatype[] {
                    Datatype.createResized(MPI.INT, 0, 12), MPI.INT
                }),
                new Body().getType());
        ByteBuffer source = MPI.newByteBuffer(400);
        IntStream.range(0, 400).forEach(i -> source.put(i, (byte) i));
        for (Datatype type : types) {
            byte[] packed = new byte[200];
            int end = WORLD.pack(source, 2, committed(type), packed, 3);
            note(
                    "type " + types.indexOf(type),
                    type.getLb(),
                    type.getExtent(),
                    type.getTrueLb(),
                    type.getTrueExtent(),
                    type.getSize(),
                    end,
                    packed);
        }
        byte[] backwards = new byte[6];
        WORLD.pack(MPI.slice(source, 40), 1, committed(Datatype.createVector(3, 1, -2, MPI.SHORT)), backwards, 0);
        Body body = new Body();
        byte[] bodies = new byte[2 * body.getExtent()];
        body.<Body.Data>getData(bodies, 1).fill(rank + 7);
        WORLD.bcast(bodies, 2, body.getType(), 2);
        note("structs", backwards, bodies);
    }

    private static void moves() throws MPIException {
        int[] counts = {2, 0, 3};
        int[] displs = {4, 9, 0};
        Datatype alternate = committed(Datatype.createResized(Datatype.createVector(2, 1, 3, MPI.INT), 0, 4));
        IntBuffer all = direct(12);
        WORLD.allGather(numbers(2), 2, MPI.INT, all, 1, alternate);
        note("allGather by columns", content(all));
        WORLD.iAllGatherv(direct(3), counts[rank], MPI.INT, all, counts, displs, MPI.INT)
                .waitFor();
        note("allGatherv", content(all));
        WORLD.gatherv(numbers(3), counts[rank], MPI.INT, all, counts, displs, MPI.INT, 1);
        WORLD.scatter(direct(12), 1, alternate, MPI.slice(all, 9), 2, MPI.INT, 2);
        note("gatherv and scatter", content(all));
        int[] same = numbers(6);
        WORLD.allToAll(same, 2, MPI.INT, same, 2, MPI.INT);
        WORLD.allGather(MPI.slice(same, 1), 2, MPI.INT, same, 2, MPI.INT);
        note("one array twice", same);
        int[] ones = {1, 1, 1};
        Datatype[] kinds = {MPI.INT, MPI.INT, MPI.INT};
        WORLD.allToAllw(direct(6), ones, new int[] {8, 4, 0}, kinds, all, ones, new int[] {0, 12, 4}, kinds);
        WORLD.allToAllv(numbers(6), ones, new int[] {5, 0, 0}, MPI.INT, same, ones, new int[] {2, 1, 0}, MPI.INT);
        WORLD.gather(same, 1, MPI.INT, 0);
        WORLD.scatterv(numbers(9), counts, displs, MPI.INT, IntBuffer.wrap(same, 2, 2), counts[rank], MPI.INT, 0);
        boolean[] flags = {rank == 0, rank == 1, true};
        WORLD.allGather(flags, 1, MPI.BOOLEAN);
        note("more moves", content(all), same, flags);
    }

    private static void reductions() throws MPIException {
        List<Op> ops =
                List.of(MPI.SUM, MPI.PROD, MPI.MIN, MPI.MAX, MPI.LAND, MPI.LOR, MPI.LXOR, MPI.BAND, MPI.BOR, MPI.BXOR);
        for (Op op : ops) {
            long[] longs = {rank, -3 - rank, 0};
            byte[] bytes = {(byte) (rank == 1 ? 200 : 1), (byte) rank};
            int[] local = {3, 0, -1};
            WORLD.allReduce(longs, 3, MPI.LONG, op);
            WORLD.scan(bytes, 2, MPI.BYTE, op);
            Comm.reduceLocal(numbers(3), local, 3, MPI.INT, op);
            note("op " + ops.indexOf(op), longs, bytes, local);
        }
        ByteBuffer pairs = MPI.newByteBuffer(32);
        for (int i = 0; i < 2; i++) {
            DoubleInt.Data pair = MPI.doubleInt.getData(pairs, i);
            pair.putValue(i == 0 ? 1 : -rank);
            pair.putIndex(5 - rank);
        }
        WORLD.iAllReduce(pairs, 2, MPI.DOUBLE_INT, MPI.MAXLOC).waitFor();
        double[] complex = {1, rank};
        WORLD.allReduce(complex, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
        note("pairs", content(pairs.asIntBuffer()), complex);
        Op digits = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        int[] left = (int[]) in;
                        int[] right = (int[]) inOut;
                        right[0] += left[0] * right[2];
                        right[2] *= left[2];
                    }
                },
                false);
        int[] number = {rank + 1, -1, 10};
        WORLD.allReduce(number, 3, MPI.INT, digits);
        int[] gapped = {rank + 1, rank, 10};
        WORLD.scan(gapped, 1, committed(Datatype.createVector(2, 1, 2, MPI.INT)), digits);
        int[] parts = numbers(5);
        WORLD.reduceScatter(parts, new int[] {2, 0, 3}, MPI.INT, MPI.SUM);
        IntBuffer block = direct(6);
        WORLD.iReduceScatterBlock(block, 2, MPI.INT, MPI.MAX).waitFor();
        int[] before = numbers(2);
        WORLD.exScan(numbers(2), before, 2, MPI.INT, MPI.SUM);
        note(
                "more reductions",
                number[0],
                gapped[0],
                Arrays.copyOf(parts, new int[] {2, 0, 3}[rank]),
                content(block)[1],
                rank == 0 ? 0 : before[1]);
    }

    private static void messages() throws MPIException {
        int next = (rank + 1) % 3;
        int previous = (rank + 2) % 3;
        Datatype two = committed(Datatype.createContiguous(2, MPI.INT));
        int[] got = new int[4];
        Status status = WORLD.sendRecv(numbers(3), 3, MPI.INT, next, 4, got, 2, two, MPI.ANY_SOURCE, MPI.ANY_TAG);
        note(
                "sendRecv",
                Arrays.copyOf(got, 3),
                status.getSource(),
                status.getTag(),
                status.getCount(two),
                status.getElements(two));
        WORLD.barrier();
        IntBuffer in = direct(2);
        Prequest[] persistent = {
            WORLD.recvInit(in, 2, MPI.INT, previous, 1), WORLD.sSendInit(direct(2), 2, MPI.INT, next, 1)
        };
        for (int round = 0; round < 2; round++) {
            Prequest.startAll(persistent);
            note(
                    "persistent " + round,
                    Request.waitAllStatus(persistent)[0].getCount(MPI.INT),
                    content(in),
                    persistent[0].isNull());
        }
        Request[] requests = {
            MPI.REQUEST_NULL, WORLD.iRecv(in, 1, MPI.INT, previous, 8), WORLD.iRecv(direct(1), 1, MPI.INT, previous, 9)
        };
        WORLD.iSend(direct(1), 1, MPI.INT, next, 9).free();
        note(
                "any",
                Request.waitAny(requests),
                Request.testAny(requests),
                Request.testSome(requests),
                Request.testAll(requests));
        requests[1].cancel();
        note(
                "cancelled",
                requests[1].waitStatus().isCancelled(),
                Request.waitSome(requests),
                Request.waitAny(requests));
        MPI.attachBuffer(new byte[1000]);
        WORLD.bSend(new char[] {'a', 'b'}, 2, MPI.CHAR, next, 2);
        Message message = new Message();
        char[] text = new char[message.mProbe(previous, 2, WORLD).getCount(MPI.CHAR)];
        message.mRecv(text, text.length, MPI.CHAR);
        note(
                "claimed",
                text,
                message.isNull(),
                MPI.detachBuffer().length,
                WORLD.recv(got, 1, MPI.INT, MPI.PROC_NULL, 0).getSource());
    }

    private static void communicators() throws MPIException {
        int key = Comm.createKeyval();
        WORLD.setAttr(key, "kept");
        Intracomm copy = WORLD.iDup();
        copy.getRequest().waitFor();
        Intracomm reversed = WORLD.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL);
        Group ends = WORLD.getGroup().rangeIncl(new int[][] {{2, 0, -2}});
        Intracomm some = WORLD.create(ends);
        Intracomm alone = rank == 1 ? MPI.COMM_SELF : WORLD.createGroup(ends, 0);
        note(
                "communicators",
                copy.getAttr(key),
                Comm.compare(copy, WORLD),
                Comm.compare(reversed, WORLD),
                some.isNull(),
                alone.getRank(),
                alone.getName());
        note(
                "groups",
                Group.translateRanks(ends, new int[] {0, 1}, reversed.getGroup()),
                Group.difference(WORLD.getGroup(), ends).getRank());
        IntBuffer late = direct(1);
        Request pending = copy.iRecv(late, 1, MPI.INT, (rank + 2) % 3, 0);
        copy.send(numbers(1), 1, MPI.INT, (rank + 1) % 3, 0);
        copy.free();
        pending.waitFor();
        note("after free", content(late), copy.isNull());
    }

    private static void topologies() throws MPIException {
        CartComm grid = WORLD.createCart(new int[] {3, 1}, new boolean[] {true, false}, false);
        IntBuffer around = direct(4);
        grid.iNeighborAllToAll(direct(4), 1, MPI.INT, around, 1, MPI.INT).waitFor();
        note(
                "grid",
                content(around),
                grid.shift(0, 2).getRankDest(),
                grid.sub(new boolean[] {false, true}).getSize(),
                grid.dup().getCoords(2));
        GraphComm star = WORLD.createGraph(new int[] {2, 3, 4}, new int[] {1, 2, 0, 0}, false);
        star.neighborAllGather(direct(1), 1, MPI.INT, around, 1, MPI.INT);
        note("graph", content(around), star.getNeighbors(0), star.getTopology());
        int edges = rank == 0 ? 2 : 0;
        GraphComm chain = WORLD.createDistGraph(
                Arrays.copyOf(new int[] {0, 1}, edges),
                Arrays.copyOf(new int[] {1, 1}, edges),
                Arrays.copyOf(new int[] {1, 2}, edges),
                new int[] {5, 6},
                MPI.INFO_NULL,
                false);
        DistGraphNeighbors own = chain.getDistGraphNeighbors();
        note(
                "chain",
                own.getInDegree(),
                own.getOutDegree(),
                rank == 0 ? own.getDestination(0) : own.getSourceWeight(0));
    }

    private static void errors() throws MPIException {
        WORLD.setErrhandler(MPI.ERRORS_RETURN);
        int[] data = new int[4];
        List<Action> mistakes = List.of(
                () -> WORLD.send(data, -1, MPI.INT, 0, 0),
                () -> WORLD.send(data, 1, MPI.INT, 5, 0),
                () -> WORLD.send(data, 1, MPI.INT, 0, -4),
                () -> WORLD.send(data, 1, Datatype.createContiguous(1, MPI.INT), 0, 0),
                () -> WORLD.bcast(data, 1, MPI.INT, 3),
                () -> WORLD.allReduce(new float[1], 1, MPI.FLOAT, MPI.BAND),
                () -> WORLD.getGroup().incl(new int[] {3}),
                () -> CartComm.createDims(8, new int[] {3, 0}),
                () -> new Info().delete("absent"),
                () -> WORLD.split(MPI.UNDEFINED, 0).getRank());
        for (Action mistake : mistakes) {
            note(
                    "mistake " + mistakes.indexOf(mistake),
                    catchThrowable(mistake::run) instanceof MPIException thrown ? thrown.getErrorClass() : "none");
        }
    }
}
