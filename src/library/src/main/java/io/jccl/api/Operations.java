package io.jccl.api;

import org.jspecify.annotations.Nullable;

/**
 * The non-blocking forms of a {@link Communicator}'s calls: to start now ({@link Communicator#async()}), later
 * ({@link Communicator#prepare()}) or together ({@link Communicator#group}). Each has the arguments and results of the
 * blocking call of the same name, and is collective if that is.
 *
 * {@snippet :
 * Span gradients = Span.of(new float[1000]);
 * Span step = Span.of(new long[1]);
 * Operations<Request> async = world.async();
 * Request.awaitAll(async.allReduce(gradients, ReduceOp.SUM), async.broadcast(step, 0));
 * }
 *
 * <p>No method here blocks. Each throws at once for a bad argument or a closed communicator. A <a
 * href="Communicator.html#failures">failure</a> of the operation itself is thrown by its {@link Request}.
 *
 * @param <R> what stands for an operation: a {@link Request} or a {@link Prepared}
 */
public interface Operations<R> {
    /** {@return the operation that {@link Communicator#barrier()} would wait for} */
    R barrier();

    /** {@return the operation that {@link Communicator#broadcast(Span, int)} would wait for} */
    R broadcast(Span data, int root);

    /** {@return the operation that {@link Communicator#allReduce(Span, Span, ReduceOp)} would wait for} */
    R allReduce(Span send, Span recv, ReduceOp op);

    /** {@return the operation that {@link Communicator#allReduce(Span, ReduceOp)} would wait for} */
    R allReduce(Span data, ReduceOp op);

    /** {@return the operation that {@link Communicator#reduce(Span, Span, ReduceOp, int)} would wait for} */
    R reduce(Span send, @Nullable Span recv, ReduceOp op, int root);

    /** {@return the operation that {@link Communicator#scan(Span, Span, ReduceOp)} would wait for} */
    R scan(Span send, Span recv, ReduceOp op);

    /** {@return the operation that {@link Communicator#exclusiveScan(Span, Span, ReduceOp)} would wait for} */
    R exclusiveScan(Span send, Span recv, ReduceOp op);

    /** {@return the operation that {@link Communicator#reduceScatter(Span, Span, ReduceOp)} would wait for} */
    R reduceScatter(Span send, Span recv, ReduceOp op);

    /** {@return the operation that {@link Communicator#scatter(Span, Span, int)} would wait for} */
    R scatter(@Nullable Span send, Span recv, int root);

    /** {@return the operation that {@link Communicator#allGather(Span, Span)} would wait for} */
    R allGather(Span send, Span recv);

    /** {@return the operation that {@link Communicator#gather(Span, Span, int)} would wait for} */
    R gather(Span send, @Nullable Span recv, int root);

    /** {@return the operation that {@link Communicator#allToAll(Span, Span)} would wait for} */
    R allToAll(Span send, Span recv);

    /** {@return the operation that {@link Communicator#allGatherV(Span, Span, Blocks)} would wait for} */
    R allGatherV(Span send, Span recv, Blocks recvBlocks);

    /** {@return the operation that {@link Communicator#gatherV(Span, Span, Blocks, int)} would wait for} */
    R gatherV(Span send, @Nullable Span recv, @Nullable Blocks recvBlocks, int root);

    /** {@return the operation that {@link Communicator#scatterV(Span, Blocks, Span, int)} would wait for} */
    R scatterV(@Nullable Span send, @Nullable Blocks sendBlocks, Span recv, int root);

    /** {@return the operation that {@link Communicator#reduceScatterV(Span, Blocks, Span, ReduceOp)} would wait for} */
    R reduceScatterV(Span send, Blocks sendBlocks, Span recv, ReduceOp op);

    /** {@return the operation that {@link Communicator#allToAllV(Span, Blocks, Span, Blocks)} would wait for} */
    R allToAllV(Span send, Blocks sendBlocks, Span recv, Blocks recvBlocks);

    /** {@return the operation that {@link Communicator#execute(Plan, Span, Span)} would wait for} */
    R execute(Plan plan, Span send, Span recv);

    /** {@return the operation that {@link Communicator#send(Span, int, int)} would wait for} */
    R send(Span data, int peer, int tag);

    /** {@return the operation that {@link Communicator#send(Span, int, int, SendMode)} would wait for} */
    R send(Span data, int peer, int tag, SendMode mode);

    /** {@return the operation that {@link Communicator#recv(Span, int, int)} would wait for} */
    R recv(Span data, int peer, int tag);
}
