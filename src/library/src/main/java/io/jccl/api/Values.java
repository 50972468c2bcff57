package io.jccl.api;

import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls on whole objects, whose sizes the receivers need not know. {@link Communicator#values} gives
 * them. All but {@code sendAsync} block, and all but the sends and receives are <a
 * href="Communicator.html#collectives">collective</a>.
 *
 * {@snippet :
 * record Offer(int rank, double price) {}
 * Values<Offer> offers = world.values(Codec.json(Offer.class));
 * Offer best = offers.allReduce(new Offer(world.rank(), 9.5), (a, b) -> b.price() < a.price() ? b : a);
 * }
 *
 * <p>Every value that a collective returns has been through the codec, a rank's own too. Besides the usual <a
 * href="Communicator.html#failures">failures</a>:
 *
 * <ul>
 * <li>A codec that throws while encoding for a collective, or an op that throws, breaks the communicator, so that no
 *     peer is left waiting.
 * <li>Bytes that cannot be decoded give a {@link JcclException} that names their sender, and break nothing.
 * <li>Ranks that use different built-in codecs, or {@link Codec#json} of different classes, get a
 *     {@link MismatchException} that names both. In a collective, so do ranks that mix a built-in codec with one of the
 *     program's own.
 * </ul>
 *
 * @param <T> the values, which are never null
 */
public interface Values<T> {
    /** {@return the root's value} {@code value} may be null on the other ranks. */
    T broadcast(@Nullable T value, int root);

    /**
     * {@return the value that the root has for this rank} {@code values} is by rank, and may be null on the other
     * ranks.
     */
    T scatter(@Nullable List<T> values, int root);

    /** {@return every rank's value, by rank} */
    List<T> allGather(T value);

    /** {@return on the root, every rank's value, by rank; null on the other ranks} */
    @Nullable
    List<T> gather(T value, int root);

    /** Sends the k-th value to rank k, and returns what each rank sent to this one. */
    List<T> allToAll(List<T> values);

    /** {@return all ranks' values combined, with lower ranks on the left} {@code op} must be associative. */
    T allReduce(T value, BinaryOperator<T> op);

    /**
     * Sends each value to the rank that is its key, and returns the values sent to this rank, by source in rank order.
     * A rank that has nothing to send passes an empty map. Its time and memory grow with the number of messages and the
     * logarithm of the ranks.
     */
    Map<Integer, T> exchange(Map<Integer, T> byDestination);

    /** Sends a value as one message, in {@link SendMode#STANDARD} mode. */
    void send(T value, int peer, int tag);

    /** {@return the value in the next matching message, or null from {@link Communicator#NO_RANK}} */
    @Nullable
    T recv(int peer, int tag);

    /** As {@link #recv}, but also says who sent the value and with which tag, as a receive with wildcards needs. */
    Received<T> recvFrom(int peer, int tag);

    /** Starts to {@link #send} a value, and does not block. The value is encoded at once, so it may change as soon as this returns. */
    Request sendAsync(T value, int peer, int tag);
}
