package io.jccl.launched.mpijar;

import static io.jccl.launched.mpijar.Tour.WORLD;
import static io.jccl.launched.mpijar.Tour.committed;
import static io.jccl.launched.mpijar.Tour.content;
import static io.jccl.launched.mpijar.Tour.direct;
import static io.jccl.launched.mpijar.Tour.note;
import static io.jccl.launched.mpijar.Tour.numbers;
import static io.jccl.launched.mpijar.Tour.rank;
import static mpi.MPI.INT;

import java.nio.IntBuffer;
import java.util.List;
import mpi.Count;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** The part of {@link Tour} that sends in each mode, and waits in each way. */
final class EveryMessage {
    private static final int NEXT = (rank + 1) % 3;
    private static final int PREVIOUS = (rank + 2) % 3;

    private EveryMessage() {}

    private interface Sending {
        void send(IntBuffer data) throws MPIException;
    }

    static void run() throws MPIException {
        MPI.attachBuffer(new byte[1000]);
        modes();
        MPI.detachBuffer();
        probes();
        waits();
        statuses();
    }

    private static void modes() throws MPIException {
        List<Sending> sends = List.of(
                data -> WORLD.sSend(data, 2, INT, NEXT, 3),
                data -> WORLD.rSend(data, 2, INT, NEXT, 3),
                data -> WORLD.ibSend(data, 2, INT, NEXT, 3).waitFor(),
                data -> WORLD.isSend(data, 2, INT, NEXT, 3).waitFor(),
                data -> WORLD.irSend(data, 2, INT, NEXT, 3).waitFor(),
                data -> once(WORLD.sendInit(data, 2, INT, NEXT, 3)),
                data -> once(WORLD.bSendInit(data, 2, INT, NEXT, 3)),
                data -> once(WORLD.rSendInit(data, 2, INT, NEXT, 3)));
        for (int i = 0; i < sends.size(); i++) {
            IntBuffer got = direct(3);
            Request receive = WORLD.iRecv(got, 3, INT, PREVIOUS, MPI.ANY_TAG);
            WORLD.barrier();
            sends.get(i).send(direct(2).clear().put(1, i));
            note("mode " + i, describe(receive.waitStatus()), content(got), receive.isNull());
        }
        int[] replaced = numbers(2);
        note("replaced", describe(WORLD.sendRecvReplace(replaced, 2, INT, NEXT, 1, PREVIOUS, 1)), replaced);
    }

    private static void once(Prequest request) throws MPIException {
        request.start();
        request.waitFor();
        request.free();
        note("freed persistent", request.isNull());
    }

    private static void probes() throws MPIException {
        Message message = new Message();
        note("nothing yet", WORLD.iProbe(PREVIOUS, 4), message.imProbe(PREVIOUS, 4, WORLD), message.isNull());
        WORLD.barrier();
        WORLD.send(numbers(2), 2, INT, NEXT, 4);
        note("probed", describe(WORLD.probe(MPI.ANY_SOURCE, 4)), describe(WORLD.iProbe(PREVIOUS, MPI.ANY_TAG)));
        note(
                "claimed at once",
                describe(message.imProbe(PREVIOUS, 4, WORLD)),
                message.isNull(),
                message.isNoProc(),
                WORLD.iProbe(PREVIOUS, 4));
        IntBuffer got = direct(3);
        note("read", describe(message.imRecv(got, 3, INT).waitStatus()), content(got), message.isNull());
        note("from nobody", describe(message.mProbe(MPI.PROC_NULL, 0, WORLD)), message.isNoProc());
        note(
                "read nothing",
                describe(message.mRecv(got, 1, INT)),
                message.isNull(),
                describe(WORLD.probe(MPI.PROC_NULL, 0)));
    }

    private static void waits() throws MPIException {
        Request[] one = {MPI.REQUEST_NULL, WORLD.iRecv(direct(2), 2, INT, PREVIOUS, 5)};
        note(
                "pending",
                one[1].test(),
                one[1].testStatus(),
                one[1].getStatus(),
                Request.testAnyStatus(one),
                Request.testAllStatus(one),
                Request.testSomeStatus(one),
                Request.testSome(one));
        one[1].cancel();
        Request.waitAll(one);
        note(
                "none active",
                describe(one[1].testStatus()),
                one[1].test(),
                Request.testAnyStatus(one).getIndex(),
                Request.waitAnyStatus(one).getIndex(),
                Request.testSomeStatus(one),
                Request.waitSomeStatus(one),
                Request.testAllStatus(one).length);
        WORLD.barrier();

        Status any = Request.waitAnyStatus(finished());
        Status tested = Request.testAnyStatus(finished());
        note(
                "any finished",
                describe(any),
                any.getIndex(),
                describe(tested),
                tested.getIndex(),
                Request.testAny(finished()));
        Status[] some = Request.waitSomeStatus(finished());
        Status[] someTested = Request.testSomeStatus(finished());
        note(
                "some finished",
                some.length,
                some[0].getIndex(),
                describe(some[0]),
                someTested.length,
                someTested[0].getIndex(),
                describe(someTested[0]),
                Request.waitSome(finished()),
                Request.testSome(finished()));
        note(
                "all finished",
                describe(Request.testAllStatus(finished())[1]),
                Request.testAll(finished()),
                describe(finished()[1].testStatus()));
    }

    /** A null request, and a receive that has its message but is not null yet. */
    private static Request[] finished() throws MPIException {
        Request receive = WORLD.iRecv(direct(2), 2, INT, PREVIOUS, 6);
        WORLD.send(numbers(1), 1, INT, NEXT, 6);
        while (receive.getStatus() == null) {
            Thread.onSpinWait();
        }
        return new Request[] {MPI.REQUEST_NULL, receive};
    }

    private static void statuses() throws MPIException {
        // Only a wait for several sets the error.
        Status status = Request.waitAllStatus(finished())[1];
        Datatype three = committed(Datatype.createContiguous(3, INT));
        status.setElements(three, 6);
        note(
                "six elements",
                status.getCount(three),
                status.getElements(three),
                status.getCount(MPI.BYTE),
                status.getError());
        Count count = new Count(1);
        count.setCount(1L << 32);
        status.setElementsX(INT, count);
        status.setCancelled(true);
        Count back = status.getElementsX(INT);
        note(
                "many elements",
                back.getCount(),
                back.equals(count),
                Integer.signum(back.compareTo(new Count(5))),
                status.getCount(INT),
                status.isCancelled());
    }

    private static List<Integer> describe(Status status) throws MPIException {
        return List.of(status.getSource(), status.getTag(), status.getCount(INT));
    }
}
