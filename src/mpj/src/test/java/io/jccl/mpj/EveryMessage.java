package io.jccl.mpj;

import static io.jccl.mpj.Tour.left;
import static io.jccl.mpj.Tour.rank;
import static io.jccl.mpj.Tour.refused;
import static io.jccl.mpj.Tour.right;
import static io.jccl.mpj.Tour.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** The part of {@link Tour} that sends and receives. */
final class EveryMessage {
    private interface Sender<R> {
        R send(Object buf, int offset, int count, Datatype type, int dest, int tag);
    }

    private EveryMessage() {}

    static void run() {
        modes();
        statuses();
        probedCounts();
        completions();
        habits();
        mistakes();
    }

    private static void modes() {
        int[] sent = {-1, rank, 7};
        int[] got = new int[4];
        Prequest receive = world.Recv_init(got, 2, 2, MPI.INT, left, 1);
        List<Runnable> sends = new ArrayList<>(List.of(
                () -> world.Send(sent, 1, 2, MPI.INT, right, 1),
                () -> world.Bsend(sent, 1, 2, MPI.INT, right, 1),
                () -> world.Ssend(sent, 1, 2, MPI.INT, right, 1),
                () -> world.Rsend(sent, 1, 2, MPI.INT, right, 1)));
        for (Sender<Request> sender :
                List.<Sender<Request>>of(world::Isend, world::Ibsend, world::Issend, world::Irsend)) {
            sends.add(() -> sender.send(sent, 1, 2, MPI.INT, right, 1).Wait());
        }
        for (Sender<Prequest> sender :
                List.<Sender<Prequest>>of(world::Send_init, world::Bsend_init, world::Ssend_init, world::Rsend_init)) {
            Prequest send = sender.send(sent, 1, 2, MPI.INT, right, 1);
            sends.add(() -> {
                Prequest.Startall(new Prequest[] {send});
                send.Wait();
            });
        }
        for (Runnable send : sends) {
            sent[2]++;
            receive.Start();
            world.Barrier();
            send.run();
            assertThat(receive.Wait().source).isEqualTo(left);
            assertThat(got).containsExactly(0, 0, left, sent[2]);
        }
    }

    private static void statuses() {
        assertThat(world.Iprobe(MPI.ANY_SOURCE, 2)).isNull();
        world.Barrier();
        world.Send(new short[] {1, 2, 3}, 0, 3, MPI.SHORT, right, 2);
        Status probed = world.Probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
        assertThat(new int[] {
                    probed.source,
                    probed.tag,
                    probed.Get_count(MPI.SHORT),
                    probed.Get_count(MPI.SHORT2),
                    probed.Get_elements(MPI.SHORT2)
                })
                .containsExactly(left, 2, 3, MPI.UNDEFINED, 3);
        assertThat(world.Iprobe(left, 2).tag).isEqualTo(2);
        short[] got = {9, 9, 9, 9, 9};
        Status status = world.Irecv(got, 1, 4, MPI.SHORT, left, 2).Wait();
        assertThat(got).containsExactly(9, 1, 2, 3, 9);
        assertThat(status.count).isEqualTo(3);
        status.free();

        world.Send(got, 0, 1, MPI.SHORT, MPI.PROC_NULL, 0);
        Status nobody = world.Recv(got, 0, 1, MPI.SHORT, MPI.PROC_NULL, 0);
        assertThat(new int[] {nobody.source, nobody.tag, nobody.count}).containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);

        double[] ring = {0.5, rank, 0};
        world.Sendrecv(ring, 1, 1, MPI.DOUBLE, right, 3, ring, 2, 1, MPI.DOUBLE, left, 3);
        world.Sendrecv_replace(ring, 1, 1, MPI.DOUBLE, left, 3, right, 3);
        assertThat(ring).containsExactly(0.5, right, left);
    }

    /** Programs size their arrays by the field, which needs no datatype. */
    private static void probedCounts() {
        Datatype[] types = {MPI.BYTE, MPI.BOOLEAN, MPI.CHAR, MPI.INT, MPI.LONG, MPI.DOUBLE, MPI.OBJECT};
        Class<?>[] elements = {byte.class, boolean.class, char.class, int.class, long.class, double.class, String.class
        };
        for (int length : new int[] {0, 3, 20_000, 200_000}) {
            for (int i = 0; i < types.length; i++) {
                Object array = Array.newInstance(elements[i], length);
                Request send = world.Isend(array, 0, length, types[i], right, 20);
                Status probed = world.Probe(left, 20);
                assertThat(new int[] {probed.count, probed.numEls, world.Iprobe(left, 20).count})
                        .containsOnly(length);
                world.Recv(array, 0, probed.count, types[i], left, 20);
                send.Wait();
            }
        }
    }

    @SuppressWarnings("removal")
    private static void completions() {
        int[] got = new int[4];
        Request[] requests = new Request[got.length];
        Arrays.setAll(requests, i -> world.Irecv(got, i, 1, MPI.INT, left, 10 + i));
        assertThat(requests[0].Test()).isNull();
        assertThat(Request.Testany(requests)).isNull();
        assertThat(Request.Testall(requests)).isNull();
        assertThat(Request.Testsome(requests)).isEmpty();
        world.Barrier();
        world.Send(new int[] {5}, 0, 1, MPI.INT, right, 12);
        assertThat(Request.Waitany(requests).index).isEqualTo(2);
        assertThat(requests[2].Is_null()).isTrue();
        world.Barrier();
        world.Send(new int[] {6}, 0, 1, MPI.INT, right, 11);
        assertThat(Request.Waitsome(requests))
                .extracting(status -> status.index)
                .containsExactly(1);
        requests[3].Cancel();
        world.Barrier();
        world.Send(new int[] {7}, 0, 1, MPI.INT, right, 10);
        assertThat(Request.Waitall(requests))
                .extracting(Status::Test_cancelled)
                .containsExactly(false, false, false, true);
        assertThat(got).containsExactly(7, 6, 5, 0);
        assertThat(Request.Waitany(requests).index).isEqualTo(MPI.UNDEFINED);
        assertThat(Request.Waitsome(requests)).isNull();
        assertThat(MPI.REQUEST_NULL.Wait().source).isEqualTo(MPI.ANY_SOURCE);

        Request forgotten = world.Irecv(got, 0, 1, MPI.INT, left, 999);
        forgotten.Free();
        forgotten.finalize();
        assertThat(forgotten.Is_null()).isTrue();
    }

    /** What works on MPJ Express because it copies every message, and so is in programs. */
    private static void habits() {
        for (int length : new int[] {1, 10_000, 500_000}) {
            int[] data = new int[length];
            for (int round = 0; round < 3; round++) {
                Arrays.fill(data, round);
                world.Isend(data, 0, length, MPI.INT, right, 4);
            }
            for (int round = 0; round < 3; round++) {
                world.Recv(data, 0, length, MPI.INT, left, 4);
                assertThat(data).containsOnly(round);
            }

            Arrays.fill(data, rank);
            Request receive = world.Irecv(data, 0, length, MPI.INT, left, 5);
            world.Send(data, 0, length, MPI.INT, right, 5);
            receive.Wait();
            assertThat(data).containsOnly(left);
        }
        byte[] eager = new byte[128 << 10];
        world.Send(eager, 0, eager.length, MPI.BYTE, right, 6);
        assertThat(world.Recv(eager, 0, eager.length, MPI.BYTE, left, 6).count).isEqualTo(eager.length);
    }

    private static void mistakes() {
        int[] two = new int[2];
        refused("BUFFER", "needs double[]", () -> world.Send(two, 0, 1, MPI.DOUBLE, right, 0));
        refused("BUFFER", "bytes 4 to 12 of a buffer that has 8", () -> world.Send(two, 1, 2, MPI.INT, right, 0));
        refused("BUFFER", "bytes -4 to 0", () -> world.Send(two, -1, 1, MPI.INT, right, 0));
        refused("RANK", "is -1", () -> world.Recv(two, 0, 1, MPI.INT, -1, 0));
        refused("RANK", "ANY_SOURCE", () -> world.Send(two, 0, 1, MPI.INT, MPI.ANY_SOURCE, 0));
        refused("TAG", "is -1", () -> world.Recv(two, 0, 1, MPI.INT, left, -1));
        refused("TYPE", "null", () -> world.Send(two, 0, 1, MPI.NULL, right, 0));
        world.Send(two, 0, 2, MPI.INT, right, 7);
        refused("TRUNCATE", "", () -> world.Irecv(two, 0, 1, MPI.INT, left, 7).Wait());
        world.Send(two, 0, 1, MPI.INT, right, 7);
        refused("TYPE", "", () -> world.Recv(new float[1], 0, 1, MPI.FLOAT, left, 7));
        world.Send(new String[1], 0, 1, MPI.OBJECT, right, 7);
        world.Barrier();
        refused("TYPE", "holds OBJECT", () -> world.Recv(new byte[99], 0, 99, MPI.BYTE, left, 7));

        Prequest receive = world.Recv_init(two, 0, 1, MPI.INT, left, 8);
        receive.Start();
        refused("REQUEST", "waited for", receive::Start);
        receive.Cancel();
        assertThat(receive.Wait().Test_cancelled()).isTrue();
    }
}
