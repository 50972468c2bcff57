package io.jccl.mpicore;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.Operations;
import io.jccl.api.Plan;
import io.jccl.api.ReduceOp;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import org.jspecify.annotations.Nullable;

/** A communicator's blocking calls in the shape of those that start requests, so that one translation serves both. */
record BlockingOperations(Communicator communicator) implements Operations<Object> {
    private static final Object DONE = "done";

    @Override
    public Object barrier() {
        communicator.barrier();
        return DONE;
    }

    @Override
    public Object broadcast(Span data, int root) {
        communicator.broadcast(data, root);
        return DONE;
    }

    @Override
    public Object allReduce(Span send, Span recv, ReduceOp op) {
        communicator.allReduce(send, recv, op);
        return DONE;
    }

    @Override
    public Object allReduce(Span data, ReduceOp op) {
        communicator.allReduce(data, op);
        return DONE;
    }

    @Override
    public Object reduce(Span send, @Nullable Span recv, ReduceOp op, int root) {
        communicator.reduce(send, recv, op, root);
        return DONE;
    }

    @Override
    public Object scan(Span send, Span recv, ReduceOp op) {
        communicator.scan(send, recv, op);
        return DONE;
    }

    @Override
    public Object exclusiveScan(Span send, Span recv, ReduceOp op) {
        communicator.exclusiveScan(send, recv, op);
        return DONE;
    }

    @Override
    public Object reduceScatter(Span send, Span recv, ReduceOp op) {
        communicator.reduceScatter(send, recv, op);
        return DONE;
    }

    @Override
    public Object scatter(@Nullable Span send, Span recv, int root) {
        communicator.scatter(send, recv, root);
        return DONE;
    }

    @Override
    public Object allGather(Span send, Span recv) {
        communicator.allGather(send, recv);
        return DONE;
    }

    @Override
    public Object gather(Span send, @Nullable Span recv, int root) {
        communicator.gather(send, recv, root);
        return DONE;
    }

    @Override
    public Object allToAll(Span send, Span recv) {
        communicator.allToAll(send, recv);
        return DONE;
    }

    @Override
    public Object allGatherV(Span send, Span recv, Blocks recvBlocks) {
        communicator.allGatherV(send, recv, recvBlocks);
        return DONE;
    }

    @Override
    public Object gatherV(Span send, @Nullable Span recv, @Nullable Blocks recvBlocks, int root) {
        communicator.gatherV(send, recv, recvBlocks, root);
        return DONE;
    }

    @Override
    public Object scatterV(@Nullable Span send, @Nullable Blocks sendBlocks, Span recv, int root) {
        communicator.scatterV(send, sendBlocks, recv, root);
        return DONE;
    }

    @Override
    public Object reduceScatterV(Span send, Blocks sendBlocks, Span recv, ReduceOp op) {
        communicator.reduceScatterV(send, sendBlocks, recv, op);
        return DONE;
    }

    @Override
    public Object allToAllV(Span send, Blocks sendBlocks, Span recv, Blocks recvBlocks) {
        communicator.allToAllV(send, sendBlocks, recv, recvBlocks);
        return DONE;
    }

    @Override
    public Object execute(Plan plan, Span send, Span recv) {
        communicator.execute(plan, send, recv);
        return DONE;
    }

    @Override
    public Object send(Span data, int peer, int tag) {
        communicator.send(data, peer, tag);
        return DONE;
    }

    @Override
    public Object send(Span data, int peer, int tag, SendMode mode) {
        communicator.send(data, peer, tag, mode);
        return DONE;
    }

    @Override
    public Object recv(Span data, int peer, int tag) {
        communicator.recv(data, peer, tag);
        return DONE;
    }
}
