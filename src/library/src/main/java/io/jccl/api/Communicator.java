package io.jccl.api;

import java.lang.foreign.Arena;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A set of ranks that call collectives together and send each other messages. {@link io.jccl.Jccl#init()} gives the
 * first.
 *
 * {@snippet :
 * double[] sums = {world.rank(), 1};
 * world.allReduce(Span.of(sums), ReduceOp.SUM);
 *
 * int next = (world.rank() + 1) % world.size();
 * int previous = (world.rank() + world.size() - 1) % world.size();
 * int[] received = new int[1];
 * world.sendRecv(Span.of(new int[] {world.rank()}), next, Span.of(received), previous, 0);
 * }
 *
 * <h2 id="collectives">Collectives</h2>
 *
 * <p>Every rank must make the same collective calls in the same order, with matching counts, type, op and root. Ranks
 * need not agree on the kind of memory, on working in place, or on whether a call is blocking, async, prepared or
 * grouped. Results are those of running the calls one after another. Counts are in elements.
 *
 * <p><b>In place</b> means that {@code send} and {@code recv} are the same memory, or that the smaller is exactly this
 * rank's block of the larger. Any other overlap is refused. Arguments that only the root uses may be null elsewhere.
 * Nothing outside {@code recv} changes, except that an in-place reduce-scatter may overwrite the rest of {@code send}.
 *
 * <h2 id="blocking">Blocking</h2>
 *
 * <p>Unless its description says otherwise, a call that communicates blocks until this rank has its result and may
 * reuse its memory. Other ranks may not have finished, or even started: use {@link #barrier()} to wait for them.
 * {@link #async()} has the forms that do not block. A wait has no limit unless the {@code timeout} setting gives one.
 * {@link #abort} ends it, and so does a deadlock that no thread could break.
 *
 * <p id="interrupts">An interrupt ends only a receive or a probe that has no message yet. That is withdrawn, and throws a
 * {@link JcclException} whose cause is an {@link InterruptedException}; the communicator stays usable. If the thread was interrupted before
 * the call, its peer gets one second to send. The thread's flag always stays set.
 *
 * <p>Any thread may call, virtual threads too. Threads that run collectives at the same time need a communicator each,
 * from {@link #duplicate()}.
 *
 * <h2 id="memory">Memory</h2>
 *
 * <p>Keep a span's arena open until the operation has finished. On a platform thread, a blocking call or group holds
 * its shared arenas open while it waits, so closing one from another thread throws. On a virtual thread, or in the
 * instant in which a short call copies, the close succeeds and the call fails instead. Closing the arena of a pending
 * {@link Request} fails the request. A confined arena works only in its own thread's blocking calls and groups.
 *
 * <p>An operation may use the memory of a pending collective or send of this communicator, and gets the results of call
 * order. If it shares memory with a pending receive, or with a request of another communicator, and either of them
 * writes there, it is a bad argument. The exception is two receives with the same peer and tag.
 *
 * <h2 id="failures">Failures</h2>
 *
 * <p>No call throws a checked exception. Any call that communicates may throw:
 *
 * <ul>
 * <li>{@link IllegalArgumentException} for a bad argument, before anything is sent. The communicator stays usable.
 * <li>{@link IllegalStateException} after {@link #close()}, or if it would block in the body of a {@link #group}.
 * <li>{@link MismatchException} if ranks disagree on a collective. A rank that only sends may return first, and then
 *     gets it from a later call or from {@code close()}.
 * <li>{@link StallException} if nothing has moved for as long as the {@code timeout} setting allows.
 * <li>{@link AbortedException} if a rank has failed or aborted, or has left without making the call.
 * <li>{@link JcclException} for any other failure, such as a {@link Combiner} that throws.
 * </ul>
 *
 * <p>A failed collective, a stall or an abort leaves the communicator <b>broken</b>: later calls throw a
 * {@code JcclException} at once. Only {@code subset}, by which survivors go on, and {@code close} still work. Other
 * communicators stay usable.
 */
public interface Communicator extends AutoCloseable {
    /** As the peer of a receive or probe: any rank. */
    int ANY_SOURCE = -1;

    /** As the tag of a receive or probe: any tag. */
    int ANY_TAG = -1;

    /** As a peer: nobody, so the operation does nothing. For the edge of a halo exchange. */
    int NO_RANK = -2;

    /** {@return this rank's number, from 0} */
    int rank();

    /** {@return the number of ranks} */
    int size();

    /** {@return the greatest tag that a message may carry, at least 32767} */
    int maxTag();

    /** {@return a new communicator of the same ranks} Collective. Its calls and messages never mix with this one's. */
    Communicator duplicate();

    /**
     * {@return a new communicator of the ranks that gave this color, or null for a negative color} Collective. Ranks
     * are ordered by key, and equal keys keep rank order.
     */
    @Nullable
    Communicator split(int color, int key);

    /** {@return a new communicator of the ranks on this rank's host} Collective. */
    Communicator splitByHost();

    /**
     * Breaks this communicator on every rank, whose pending and later calls throw {@link AbortedException} with this
     * reason. One rank calls it, from any thread. It never blocks.
     */
    void abort(String reason);

    /**
     * Closes this rank's end of the communicator, without waiting for peers to close theirs. Pending requests fail, and
     * messages that were already sent are still delivered. Communicators made from this one stay open. Closing again
     * does nothing.
     *
     * @throws JcclException if the communicator broke and no call has reported that yet. If it did not break: for a
     *     message that was never received, or for a collective, a receive or a send that waits for its receiver, if
     *     that was never awaited
     */
    @Override
    void close();

    /** Blocks until every rank has called it. Collective. */
    void barrier();

    /** Copies the root's {@code data} to every other rank's. Collective. */
    void broadcast(Span data, int root);

    /**
     * Gives every rank the element-wise reduction of all ranks' {@code send}. Collective. The two spans have the same
     * count.
     */
    void allReduce(Span send, Span recv, ReduceOp op);

    /** Replaces {@code data} with the element-wise reduction of all ranks'. Collective. */
    void allReduce(Span data, ReduceOp op);

    /**
     * Gives the root the element-wise reduction of all ranks' {@code send}. Collective. The two spans have the same
     * count.
     */
    void reduce(Span send, @Nullable Span recv, ReduceOp op, int root);

    /**
     * Gives each rank the reduction over the ranks up to and including itself. Collective. The two spans have the same
     * count.
     */
    void scan(Span send, Span recv, ReduceOp op);

    /**
     * Gives each rank the reduction over the ranks below it. Collective. The two spans have the same count. Rank 0's
     * {@code recv} is untouched.
     */
    void exclusiveScan(Span send, Span recv, ReduceOp op);

    /**
     * Gives rank k the reduction of all ranks' k-th block. Collective. {@code send} is {@link #size()} times as long as
     * {@code recv}.
     */
    void reduceScatter(Span send, Span recv, ReduceOp op);

    /**
     * Gives rank k the k-th block of the root's {@code send}. Collective. {@code send} is {@link #size()} times as long
     * as {@code recv}.
     */
    void scatter(@Nullable Span send, Span recv, int root);

    /**
     * Gives every rank all ranks' {@code send}, in rank order. Collective. {@code recv} is {@link #size()} times as
     * long as {@code send}.
     */
    void allGather(Span send, Span recv);

    /**
     * Gives the root all ranks' {@code send}, in rank order. Collective. {@code recv} is {@link #size()} times as long
     * as {@code send}.
     */
    void gather(Span send, @Nullable Span recv, int root);

    /**
     * Sends block k to rank k and receives block k from it. Collective. The two spans have the same count, a multiple
     * of {@link #size()}.
     */
    void allToAll(Span send, Span recv);

    /**
     * An allgather in which each rank's block has its own count and offset. Collective. The blocks may not overlap, and
     * {@code send} has the count of this rank's.
     */
    void allGatherV(Span send, Span recv, Blocks recvBlocks);

    /**
     * A gather in which each rank's block has its own count and offset. Collective. The blocks may not overlap, and
     * each rank's {@code send} has the count of its block.
     */
    void gatherV(Span send, @Nullable Span recv, @Nullable Blocks recvBlocks, int root);

    /**
     * A scatter in which each rank's block has its own count and offset. Collective. Each rank's {@code recv} has the
     * count of its block.
     */
    void scatterV(@Nullable Span send, @Nullable Blocks sendBlocks, Span recv, int root);

    /**
     * A reduce-scatter in which each rank's block has its own count and offset. Collective. {@code recv} has the count
     * of this rank's block.
     */
    void reduceScatterV(Span send, Blocks sendBlocks, Span recv, ReduceOp op);

    /**
     * An alltoall with a count for each pair of ranks. Collective. A block's count must be the same on its sender and
     * its receiver, and {@code recvBlocks} may not overlap. In place, the two {@code Blocks} are equal.
     */
    void allToAllV(Span send, Blocks sendBlocks, Span recv, Blocks recvBlocks);

    /**
     * Runs a plan, with its order of summation and its rounding. Collective.
     *
     * @throws IllegalArgumentException unless the rank count, the sizes and whether the call is in place are as the
     *     plan says. The message names the nearest sizes that fit
     */
    void execute(Plan plan, Span send, Span recv);

    /**
     * {@return the reduction of every rank's value} Collective. {@link ReduceOp#AVG} is refused: pass a {@code double}.
     */
    long allReduce(long value, ReduceOp op);

    /** {@return the reduction of every rank's value} Collective. */
    double allReduce(double value, ReduceOp op);

    /**
     * {@return the {@link ReduceOp#AND}, {@link ReduceOp#OR} or {@link ReduceOp#XOR} of every rank's value} Collective.
     */
    boolean allReduce(boolean value, ReduceOp op);

    /** {@return every rank's value, by rank} Collective. */
    long[] allGather(long value);

    /** Sends {@code values[k]} to rank k, and returns what each rank sent to this one. Collective. */
    long[] allToAll(long[] values);

    /** {@return the root's bytes, of any length} Collective. {@code data} may be null on the other ranks. */
    byte[] broadcastBytes(byte @Nullable [] data, int root);

    /** {@return every rank's bytes, of any lengths, by rank} Collective. */
    byte[][] allGatherBytes(byte[] data);

    /** {@return on the root, every rank's bytes, of any lengths, by rank; null on the other ranks} Collective. */
    byte @Nullable [][] gatherBytes(byte[] data, int root);

    /** Sends {@code data[k]}, of any length, to rank k, and returns what each rank sent to this one. Collective. */
    byte[][] allToAllBytes(byte[][] data);

    /**
     * {@return zeroed memory that the ranks of this host can read directly} It is the fastest thing to pass to a
     * collective, and is usable anywhere while the arena lives. Collective; counts may differ.
     *
     * @throws IllegalArgumentException if the arena is closed, or confined to another thread
     */
    Span allocate(Arena arena, DataType type, long count);

    /**
     * {@return zeroed memory that is the <em>same</em> for all of this communicator's ranks on a host} So a table is held once for
     * each host, instead of once for each rank. Collective, with one type and count on each host.
     *
     * <p>What a rank wrote before a {@link #barrier} is seen by the others after it. Each rank's view lasts as long as its own arena,
     * and the memory until the last of those is closed.
     *
     * @throws IllegalArgumentException on every rank, if any rank's arguments are bad, or differ from those of its host
     * @throws JcclException on every rank, if the ranks of some host cannot share so much; the communicator stays usable
     */
    Span allocateShared(Arena arena, DataType type, long count);

    /**
     * {@return a number that all ranks can add to at any time} Collective.
     *
     * @throws IllegalArgumentException on every rank, if they give different values
     */
    Counter counter(long initial);

    /**
     * Sends a message in {@link SendMode#STANDARD} mode, and blocks until {@code data} may be reused. That can mean
     * waiting for the receive, so ranks that all send before they receive can deadlock: use {@code sendRecv} or a
     * {@link #group}.
     */
    void send(Span data, int peer, int tag);

    /**
     * Sends a message, and blocks for as long as {@code mode} says. One sender's messages that match the same receive
     * arrive in order. The tag is from 0 to {@link #maxTag()}, and the peer may be this rank or {@link #NO_RANK}.
     */
    void send(Span data, int peer, int tag, SendMode mode);

    /**
     * Blocks until a matching message is in {@code data}, and returns its status. The message may be shorter than
     * {@code data}. The peer may be {@link #ANY_SOURCE}, and the tag {@link #ANY_TAG}.
     *
     * @throws JcclException if the message is longer than {@code data}, or of another type. It is consumed, and the
     *     communicator stays usable. Types may differ in sign, and bytes match any type. Also if the thread is
     *     <a href="#interrupts">interrupted</a> before a message has come
     */
    Status recv(Span data, int peer, int tag);

    /**
     * Sends and receives at the same time, so that an exchange cannot deadlock. It blocks until both are done, and
     * returns the status of the receive. The two spans may be the same memory. It throws as {@link #recv} does.
     */
    Status sendRecv(Span send, int to, Span recv, int from, int tag);

    /**
     * Blocks until a matching message has arrived, and returns its status without receiving it. Another thread may then
     * receive it first; {@link #matchProbe} prevents that.
     */
    Status probe(int peer, int tag);

    /**
     * {@return the status of a matching message, if one has arrived} It never blocks, and does not receive the message.
     */
    Optional<Status> tryProbe(int peer, int tag);

    /** {@return the type of the elements of the message that {@link #tryProbe} would find} It never blocks. */
    Optional<DataType> tryProbeType(int peer, int tag);

    /** Blocks until a matching message has arrived, and claims it, so that no other receive can take it. */
    MatchedMessage matchProbe(int peer, int tag);

    /** {@return a matching message, claimed, if one has arrived} It never blocks. */
    Optional<MatchedMessage> tryMatchProbe(int peer, int tag);

    /**
     * {@return the non-blocking forms of the operations} Each starts at once, and returns a {@link Request}. Memory of
     * a confined arena is refused.
     */
    Operations<Request> async();

    /**
     * {@return the forms of the operations that return a {@link Prepared}, to be started later} Preparing is local: it
     * neither blocks nor communicates. Memory of a confined arena is refused.
     */
    Operations<Prepared> prepare();

    /**
     * Runs {@code body}, then starts all the operations that it asked for and blocks until they have finished. So its
     * sends and receives cannot deadlock on their order.
     *
     * {@snippet :
     * int next = (world.rank() + 1) % world.size();
     * int previous = (world.rank() + world.size() - 1) % world.size();
     * float[] incoming = new float[1000];
     * world.group(together -> {
     *     together.send(Span.of(new float[1000]), next, 0);
     *     together.recv(Span.of(incoming), previous, 0);
     * });
     * }
     *
     * <p>If the body throws, nothing starts. If operations fail, the first failure in the body's order is thrown.
     *
     * @throws IllegalStateException if the body makes a blocking call or awaits a request
     */
    void group(Consumer<Operations<Request>> body);

    /** As {@link #sendRecv(Span, int, Span, int, int)}, with a tag for each direction. */
    Status sendRecv(Span send, int to, int sendTag, Span recv, int from, int recvTag);

    /** {@return the root's value} Collective. */
    default long broadcast(long value, int root) {
        long[] word = {value};
        broadcast(Span.of(word), root);
        return word[0];
    }

    /** {@return the root's value} Collective. */
    default double broadcast(double value, int root) {
        double[] word = {value};
        broadcast(Span.of(word), root);
        return word[0];
    }

    /** {@return the root's value} Collective. */
    default boolean broadcast(boolean value, int root) {
        boolean[] flag = {value};
        broadcast(Span.of(flag), root);
        return flag[0];
    }

    /** {@return every rank's value, by rank} Collective. */
    default double[] allGather(double value) {
        double[] all = new double[size()];
        allGather(Span.of(new double[] {value}), Span.of(all));
        return all;
    }

    /** {@return the sum of the values of the ranks below this one, which is 0 on rank 0} Collective. */
    default long exclusiveSum(long value) {
        long[] sum = {0};
        exclusiveScan(Span.of(new long[] {value}), Span.of(sum), ReduceOp.SUM);
        return sum[0];
    }

    /**
     * {@return a view of this communicator whose calls carry a label} Errors and traces show the label, and ranks that
     * disagree on a collective's label get a {@link MismatchException}. Making a view is local, and one that is kept
     * adds no cost to a call. Closing the view closes the communicator.
     */
    Communicator named(String label);

    /**
     * {@return a view of this communicator whose receives take only messages of their span's own type} Bytes and the
     * other sign, which {@link #recv} otherwise accepts, give a {@link WrongTypeException} too. Making a view is local,
     * and closing it closes the communicator.
     */
    Communicator withExactTypes();

    /**
     * {@return a new communicator of these ranks, in this order} Only those ranks call it, and it blocks until they all
     * have.
     *
     * <p>It also works on a broken communicator, so that a job can go on without the ranks that {@link JcclException#ranks()} names. There
     * all survivors must name the same ranks: they cannot split into groups. It gives each of them twice the {@code timeout} to come. If it
     * throws and blames more ranks, try again without those too. A rank that the others have left out gets a {@link MismatchException}.
     *
     * @throws IllegalArgumentException unless the ranks are distinct ranks of this communicator, and include the caller
     * @throws MismatchException if the callers give different ranks, or another order
     */
    Communicator subset(int... ranks);

    /**
     * As {@link #subset(int...)}, with a tag of 0 or more. Calls with different tags, or with none, never match each
     * other, so threads may make them at the same time and ranks may start them in any order.
     */
    Communicator subset(int[] ranks, int tag);

    /** {@return the calls that move whole objects, which this codec turns into bytes} Getting them is local. */
    <T> Values<T> values(Codec<T> codec);

    /**
     * {@return a collective that fills the ghost cells of {@code field} from this rank's neighbours in the grid}
     * Preparing it is local, and each start is collective. {@link Grid} has an example.
     *
     * <p>{@code field} is row-major, and {@code shape} includes {@code width} ghost cells at both ends of each of the
     * grid's axes. Any further axes of {@code shape} are a cell's components, and have no ghosts. Ghost cells past the edge of an axis that is not periodic stay untouched. If neighbours' faces differ in shape,
     * the requests throw {@link MismatchException}.
     *
     * @throws IllegalArgumentException if the grid does not fit this communicator, {@code shape} does not fit the grid
     *     or the field, an axis of the grid is shorter than 3 × {@code width}, {@link Stencil#BOX} has over 8 axes, or the field's
     *     arena is confined
     */
    Prepared prepareHalo(Grid grid, Span field, int[] shape, int width, Stencil stencil);
}
