package io.jccl.internal.bench.mpijar;

import static io.jccl.internal.bench.Side.TAG;

import io.jccl.internal.bench.NonBlockingCall;
import io.jccl.internal.bench.Operands;
import io.jccl.internal.bench.TimedCollective;
import mpi.Intracomm;
import mpi.MPI;

/** mpi.jar's blocking call for each collective. */
final class BlockingCalls {
    private BlockingCalls() {}

    static Runnable bind(Operands o) {
        Intracomm c = MPI.COMM_WORLD;
        MpiJarOperands a = new MpiJarOperands(o);
        if (o.row().collective() == TimedCollective.PING_PONG) {
            return NonBlockingCall.inTurn(o.<MpiJarCall>sendAndRecvInTurn(
                    () -> c.send(a.send, a.count, a.type, o.partner(), TAG),
                    () -> c.recv(a.recv, a.count, a.type, o.partner(), TAG)));
        }
        return o.inPlace() ? inPlace(c, o, a) : outOfPlace(c, o, a);
    }

    private static MpiJarCall outOfPlace(Intracomm c, Operands o, MpiJarOperands a) {
        return switch (o.row().collective()) {
            case ALL_REDUCE -> () -> c.allReduce(a.send, a.recv, a.count, a.type, a.op);
            case ALL_GATHER -> () -> c.allGather(a.send, a.count, a.type, a.recv, a.count, a.type);
            case REDUCE_SCATTER -> () -> c.reduceScatterBlock(a.send, a.recv, a.count, a.type, a.op);
            case ALL_TO_ALL -> () -> c.allToAll(a.send, a.count, a.type, a.recv, a.count, a.type);
            case BROADCAST -> () -> c.bcast(a.data, a.count, a.type, a.root);
            case REDUCE -> () -> c.reduce(a.send, a.recv, a.count, a.type, a.op, a.root);
            case GATHER -> () -> c.gather(a.send, a.count, a.type, a.recv, a.count, a.type, a.root);
            case SCATTER -> () -> c.scatter(a.send, a.count, a.type, a.recv, a.count, a.type, a.root);
            case SCAN -> () -> c.scan(a.send, a.recv, a.count, a.type, a.op);
            case EXCLUSIVE_SCAN -> () -> c.exScan(a.send, a.recv, a.count, a.type, a.op);
            case ALL_GATHER_V -> () -> c.allGatherv(a.send, a.ownCount, a.type, a.recv, a.counts, a.offsets, a.type);
            case GATHER_V -> () -> c.gatherv(a.send, a.ownCount, a.type, a.recv, a.counts, a.offsets, a.type, a.root);
            case SCATTER_V -> () -> c.scatterv(a.send, a.counts, a.offsets, a.type, a.recv, a.ownCount, a.type, a.root);
            case REDUCE_SCATTER_V -> () -> c.reduceScatter(a.send, a.recv, a.counts, a.type, a.op);
            case ALL_TO_ALL_V ->
                () -> c.allToAllv(a.send, a.counts, a.offsets, a.type, a.recv, a.counts, a.offsets, a.type);
            case BARRIER -> c::barrier;
            case SEND_RECV ->
                () -> c.sendRecv(a.send, a.count, a.type, o.next(), TAG, a.recv, a.count, a.type, o.previous(), TAG);
            case PING_PONG -> throw new IllegalArgumentException("a ping-pong is two calls");
        };
    }

    private static MpiJarCall inPlace(Intracomm c, Operands o, MpiJarOperands a) {
        return switch (o.row().collective()) {
            case ALL_REDUCE -> () -> c.allReduce(a.recv, a.count, a.type, a.op);
            case ALL_GATHER -> () -> c.allGather(a.recv, a.count, a.type);
            case REDUCE_SCATTER -> () -> c.reduceScatterBlock(a.recv, a.count, a.type, a.op);
            case REDUCE -> () -> c.reduce(a.recv, a.count, a.type, a.op, a.root);
            case GATHER -> () -> c.gather(a.recv, a.count, a.type, a.root);
            case SCATTER -> () -> c.scatter(a.send, a.count, a.type, a.root);
            case SCAN -> () -> c.scan(a.recv, a.count, a.type, a.op);
            case EXCLUSIVE_SCAN -> () -> c.exScan(a.recv, a.count, a.type, a.op);
            case ALL_GATHER_V -> () -> c.allGatherv(a.recv, a.counts, a.offsets, a.type);
            case GATHER_V -> () -> c.gatherv(a.recv, a.counts, a.offsets, a.type, a.root);
            case SCATTER_V -> () -> c.scatterv(a.send, a.counts, a.offsets, a.type, a.root);
            case REDUCE_SCATTER_V -> () -> c.reduceScatter(a.recv, a.counts, a.type, a.op);
            case SEND_RECV -> () -> c.sendRecvReplace(a.recv, a.count, a.type, o.next(), TAG, o.previous(), TAG);
            case BROADCAST, BARRIER -> outOfPlace(c, o, a);
            case ALL_TO_ALL, ALL_TO_ALL_V, PING_PONG -> throw new IllegalArgumentException("no in-place " + o.row());
        };
    }
}
