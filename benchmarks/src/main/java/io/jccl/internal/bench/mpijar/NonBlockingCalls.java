package io.jccl.internal.bench.mpijar;

import static io.jccl.internal.bench.Side.TAG;

import io.jccl.internal.bench.NonBlockingCall;
import io.jccl.internal.bench.Operands;
import java.nio.Buffer;
import java.util.List;
import java.util.Objects;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/** mpi.jar's non-blocking calls for each collective, which take direct buffers only. */
final class NonBlockingCalls {
    private final Intracomm c = MPI.COMM_WORLD;
    private final Operands o;
    private final MpiJarOperands a;
    private final Buffer send;
    private final Buffer recv;

    private NonBlockingCalls(Operands operands) {
        o = operands;
        a = new MpiJarOperands(operands);
        send = (Buffer) a.send;
        recv = (Buffer) a.recv;
    }

    static List<NonBlockingCall> bind(Operands operands) {
        NonBlockingCalls calls = new NonBlockingCalls(operands);
        return operands.inPlace() ? calls.inPlace() : calls.outOfPlace();
    }

    private List<NonBlockingCall> outOfPlace() {
        return switch (o.row().collective()) {
            case ALL_REDUCE -> one(() -> c.iAllReduce(send, recv, a.count, a.type, a.op));
            case ALL_GATHER -> one(() -> c.iAllGather(send, a.count, a.type, recv, a.count, a.type));
            case REDUCE_SCATTER -> one(() -> c.iReduceScatterBlock(send, recv, a.count, a.type, a.op));
            case ALL_TO_ALL -> one(() -> c.iAllToAll(send, a.count, a.type, recv, a.count, a.type));
            case BROADCAST -> one(() -> c.iBcast((Buffer) a.data, a.count, a.type, a.root));
            case REDUCE -> one(() -> c.iReduce(send, recv, a.count, a.type, a.op, a.root));
            case GATHER -> one(() -> c.iGather(send, a.count, a.type, recv, a.count, a.type, a.root));
            case SCATTER -> one(() -> c.iScatter(send, a.count, a.type, recv, a.count, a.type, a.root));
            case SCAN -> one(() -> c.iScan(send, recv, a.count, a.type, a.op));
            case EXCLUSIVE_SCAN -> one(() -> c.iExScan(send, recv, a.count, a.type, a.op));
            case ALL_GATHER_V -> one(() -> c.iAllGatherv(send, a.ownCount, a.type, recv, a.counts, a.offsets, a.type));
            case GATHER_V -> one(() -> c.iGatherv(send, a.ownCount, a.type, recv, a.counts, a.offsets, a.type, a.root));
            case SCATTER_V ->
                one(() -> c.iScatterv(send, a.counts, a.offsets, a.type, recv, a.ownCount, a.type, a.root));
            case REDUCE_SCATTER_V -> one(() -> c.iReduceScatter(send, recv, a.counts, a.type, a.op));
            case ALL_TO_ALL_V ->
                one(() -> c.iAllToAllv(send, a.counts, a.offsets, a.type, recv, a.counts, a.offsets, a.type));
            case BARRIER -> one(c::iBarrier);
            case SEND_RECV -> List.of(receiving(o.previous()), sending(o.next()));
            case PING_PONG -> o.sendAndRecvInTurn(sending(o.partner()), receiving(o.partner()));
        };
    }

    private List<NonBlockingCall> inPlace() {
        return switch (o.row().collective()) {
            case ALL_REDUCE -> one(() -> c.iAllReduce(recv, a.count, a.type, a.op));
            case ALL_GATHER -> one(() -> c.iAllGather(recv, a.count, a.type));
            case REDUCE_SCATTER -> one(() -> c.iReduceScatterBlock(recv, a.count, a.type, a.op));
            case REDUCE -> one(() -> c.iReduce(recv, a.count, a.type, a.op, a.root));
            case GATHER -> one(() -> c.iGather(recv, a.count, a.type, a.root));
            case SCATTER -> one(() -> c.iScatter(send, a.count, a.type, a.root));
            case SCAN -> one(() -> c.iScan(recv, a.count, a.type, a.op));
            case EXCLUSIVE_SCAN -> one(() -> c.iExScan(recv, a.count, a.type, a.op));
            case ALL_GATHER_V -> one(() -> c.iAllGatherv(recv, a.counts, a.offsets, a.type));
            case GATHER_V -> one(() -> c.iGatherv(recv, a.counts, a.offsets, a.type, a.root));
            case SCATTER_V -> one(() -> c.iScatterv(send, a.counts, a.offsets, a.type, a.root));
            case REDUCE_SCATTER_V -> one(() -> c.iReduceScatter(recv, a.counts, a.type, a.op));
            case BROADCAST, BARRIER -> outOfPlace();
            case ALL_TO_ALL, ALL_TO_ALL_V, SEND_RECV, PING_PONG ->
                throw new IllegalArgumentException("no in-place " + o.row());
        };
    }

    private NonBlockingCall sending(int peer) {
        return new Started(() -> c.iSend(send, a.count, a.type, peer, TAG));
    }

    private NonBlockingCall receiving(int peer) {
        return new Started(() -> c.iRecv(recv, a.count, a.type, peer, TAG));
    }

    private static List<NonBlockingCall> one(Starter starter) {
        return List.of(new Started(starter));
    }

    private interface Starter {
        Request start() throws MPIException;
    }

    private static final class Started implements NonBlockingCall {
        private final Starter starter;
        private @Nullable Request request;

        Started(Starter starter) {
            this.starter = starter;
        }

        @Override
        public void start() {
            try {
                request = starter.start();
            } catch (MPIException e) {
                throw MpiJarCall.failure(e);
            }
        }

        @Override
        public void await() {
            try {
                Objects.requireNonNull(request).waitFor();
            } catch (MPIException e) {
                throw MpiJarCall.failure(e);
            }
        }
    }
}
