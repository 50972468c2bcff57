package io.jccl.api;

import java.lang.foreign.Arena;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A set of ranks that call collectives together and send each other messages.
 *
 * <p>Collectives give the results of running in call order, and every rank must make the same ones. Ranks need not
 * agree on blocking, async, prepared or grouped, on in place or not, or on the kind of memory. Any thread may call;
 * threads that run collectives at the same time use a communicator each.
 *
 * <p><b>In place</b> means that {@code send} and {@code recv} are the same memory, or that the smaller is exactly this
 * rank's block of the larger. Any other overlap is refused. Arguments that only the root uses may be null elsewhere.
 * Nothing outside {@code recv} changes, except that an in-place reduce-scatter may overwrite the rest of {@code send}.
 *
 * <p>An operation on memory that a pending collective or send of this communicator has gets the results of call order. One
 * that meets a pending receive, or a request of another communicator, is a bad argument if either writes there.
 *
 * <p>A bad argument throws {@link IllegalArgumentException} before anything is sent, and use after {@link #close()}
 * throws {@link IllegalStateException}. After a {@link MismatchException}, {@link StallException} or
 * {@link AbortedException} this communicator is broken: later calls throw a {@link JcclException} at once.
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

    /** {@return a new communicator of the same ranks} Collective. */
    Communicator duplicate();

    /**
     * {@return a new communicator of the ranks that gave this color, or null for a negative color} Collective. Ranks
     * are ordered by key, and equal keys keep rank order.
     */
    @Nullable
    Communicator split(int color, int key);

    /** {@return a new communicator of the ranks on this rank's host} Collective. */
    Communicator splitByHost();

    /** Fails this communicator on every rank. Callable from any thread; never waits. */
    void abort(String reason);

    /**
     * Fails pending requests and delivers what was already sent, without waiting for peers to close. Idempotent.
     * Communicators made from this one stay open.
     *
     * @throws JcclException for a failure that this rank has not yet seen; or, if there has been none, for a collective,
     *     receive or long send that was never awaited, and for a message that was never received
     */
    @Override
    void close();

    /** Returns once every rank has called it. */
    void barrier();

    /** Copies the root's {@code data} to every other rank's. */
    void broadcast(Span data, int root);

    /** Gives every rank the element-wise reduction of all ranks' {@code send}. The counts are equal. */
    void allReduce(Span send, Span recv, ReduceOp op);

    /** Replaces {@code data} with the element-wise reduction of all ranks'. */
    void allReduce(Span data, ReduceOp op);

    /** Gives the root the element-wise reduction of all ranks' {@code send}. The counts are equal. */
    void reduce(Span send, @Nullable Span recv, ReduceOp op, int root);

    /** Gives each rank the reduction over the ranks up to and including itself. */
    void scan(Span send, Span recv, ReduceOp op);

    /** Gives each rank the reduction over the ranks below it. Rank 0's {@code recv} is untouched. */
    void exclusiveScan(Span send, Span recv, ReduceOp op);

    /** Gives rank k the reduction of all ranks' k-th block. {@code send} is size times {@code recv}. */
    void reduceScatter(Span send, Span recv, ReduceOp op);

    /** Gives rank k the k-th block of the root's {@code send}, which is size times {@code recv}. */
    void scatter(@Nullable Span send, Span recv, int root);

    /** Gives every rank all ranks' {@code send}, in rank order. {@code recv} is size times {@code send}. */
    void allGather(Span send, Span recv);

    /** Gives the root all ranks' {@code send}, in rank order. {@code recv} is size times {@code send}. */
    void gather(Span send, @Nullable Span recv, int root);

    /** Sends block k to rank k and receives block k from it. The counts are equal, a multiple of size. */
    void allToAll(Span send, Span recv);

    /** An allgather in which each rank's block has its own count and offset. */
    void allGatherV(Span send, Span recv, Blocks recvBlocks);

    /** A gather in which each rank's block has its own count and offset. */
    void gatherV(Span send, @Nullable Span recv, @Nullable Blocks recvBlocks, int root);

    /** A scatter in which each rank's block has its own count and offset. */
    void scatterV(@Nullable Span send, @Nullable Blocks sendBlocks, Span recv, int root);

    /** A reduce-scatter in which each rank's block has its own count and offset. */
    void reduceScatterV(Span send, Blocks sendBlocks, Span recv, ReduceOp op);

    /** An alltoall with a count for each pair of ranks. In place, the two {@code Blocks} are equal. */
    void allToAllV(Span send, Blocks sendBlocks, Span recv, Blocks recvBlocks);

    /**
     * Runs a plan, with its order of summation and its rounding. The rank count, the sizes and whether the call is in place
     * must be as the plan says; a refusal names the nearest sizes that fit.
     */
    void execute(Plan plan, Span send, Span recv);

    /** {@return the reduction of every rank's value} {@link ReduceOp#AVG} is refused: pass a {@code double}. */
    long allReduce(long value, ReduceOp op);

    /** {@return the reduction of every rank's value} */
    double allReduce(double value, ReduceOp op);

    /** {@return the {@link ReduceOp#AND}, {@link ReduceOp#OR} or {@link ReduceOp#XOR} of every rank's value} */
    boolean allReduce(boolean value, ReduceOp op);

    /** {@return every rank's value, by rank} */
    long[] allGather(long value);

    /** Sends {@code values[k]} to rank k, and returns what each rank sent to this one. */
    long[] allToAll(long[] values);

    /** {@return the root's bytes, of any length} {@code data} may be null off the root. */
    byte[] broadcastBytes(byte @Nullable [] data, int root);

    /** {@return every rank's bytes, of any lengths, by rank} */
    byte[][] allGatherBytes(byte[] data);

    /** {@return every rank's bytes, of any lengths, by rank; null off the root} */
    byte @Nullable [][] gatherBytes(byte[] data, int root);

    /** Sends {@code data[k]}, of any length, to rank k, and returns what each rank sent to this one. */
    byte[][] allToAllBytes(byte[][] data);

    /**
     * {@return zeroed memory that the ranks of this host can read directly} It is the fastest thing to pass to a
     * collective, and is usable anywhere while the arena lives. Collective; counts may differ.
     */
    Span allocate(Arena arena, DataType type, long count);

    /** Sends a message in {@link SendMode#STANDARD} mode. */
    void send(Span data, int peer, int tag);

    /** Sends a message. One sender's messages that match the same receive arrive in order. */
    void send(Span data, int peer, int tag, SendMode mode);

    /**
     * Receives a message, which may be shorter than {@code data}, and returns its status.
     *
     * @throws JcclException if it is longer, or of another type; it is consumed, and the communicator stays usable
     */
    Status recv(Span data, int peer, int tag);

    /** Sends and receives together, possibly in place, and returns the status of the receive. */
    Status sendRecv(Span send, int to, Span recv, int from, int tag);

    /** Waits for a matching message, and returns its status without receiving it. */
    Status probe(int peer, int tag);

    /** {@return the status of a matching message, if one has arrived} */
    Optional<Status> tryProbe(int peer, int tag);

    /** Waits for a matching message, claims it and returns it. */
    MatchedMessage matchProbe(int peer, int tag);

    /** {@return a matching message, claimed, if one has arrived} */
    Optional<MatchedMessage> tryMatchProbe(int peer, int tag);

    /** {@return the operations, each of which starts at once and never blocks} Confined memory is refused. */
    Operations<Request> async();

    /** {@return the operations, each checked and compiled locally, to start later} Confined memory is refused. */
    Operations<Prepared> prepare();

    /**
     * Runs {@code body}, then starts all that it asked for and waits for it, so sends and receives may come in any
     * order. A body that throws starts nothing, and waiting inside it throws {@link IllegalStateException}. Failures
     * are reported in submission order.
     */
    void group(Consumer<Operations<Request>> body);

    /** Sends and receives together with a tag for each, possibly in place, and returns the status of the receive. */
    Status sendRecv(Span send, int to, int sendTag, Span recv, int from, int recvTag);

    /** {@return the root's value} */
    default long broadcast(long value, int root) {
        long[] word = {value};
        broadcast(Span.of(word), root);
        return word[0];
    }

    /** {@return the root's value} */
    default double broadcast(double value, int root) {
        double[] word = {value};
        broadcast(Span.of(word), root);
        return word[0];
    }

    /** {@return the sum of the values of the ranks below this one, which is 0 on rank 0} */
    default long exclusiveSum(long value) {
        long[] sum = {0};
        exclusiveScan(Span.of(new long[] {value}), Span.of(sum), ReduceOp.SUM);
        return sum[0];
    }

    /**
     * {@return this same communicator, whose calls carry a label} Errors and traces show it, and ranks that disagree on a
     * collective's label get a {@link MismatchException}. A view that is kept costs nothing for each call.
     */
    Communicator named(String label);

    /** {@return a new communicator of these ranks, in this order} Only they call it, with equal arguments. */
    Communicator subset(int... ranks);

    /**
     * {@return a new communicator of these ranks, in this order} Only they call it, with equal arguments. Calls with different
     * tags, or with none, never meet, so threads may make them at the same time and ranks may start them in any order.
     */
    Communicator subset(int[] ranks, int tag);

    /** {@return the calls on values that this codec turns into bytes} */
    <T> Values<T> values(Codec<T> codec);

    /**
     * {@return a collective that fills the ghost cells of {@code field} from this rank's neighbours in the grid}
     *
     * <p>{@code field} is row-major, and {@code shape} includes {@code width} ghost cells at both ends of every axis. Ghosts
     * that lie past a closed edge stay untouched. If neighbours' faces differ in shape, its requests throw
     * {@link MismatchException}. Confined memory is refused.
     */
    Prepared prepareHalo(Grid grid, Span field, int[] shape, int width, Stencil stencil);
}
