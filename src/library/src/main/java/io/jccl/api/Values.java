package io.jccl.api;

import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls on whole values, of any sizes. They block, and all but {@link #send} and {@link #recv} are collective.
 *
 * <p>Every value that a collective returns has been through the codec, a rank's own too. A codec that throws while encoding
 * for a collective breaks the communicator, as a {@link Combiner} does. Bytes that cannot be decoded give a
 * {@link JcclException} that names their sender.
 *
 * <p>Ranks that use different ready codecs, or {@link Codec#json} of different classes, get a {@link MismatchException} that
 * names both. In a collective, so does a ready codec that meets one of the program's own.
 *
 * @param <T> the values, which are never null
 */
public interface Values<T> {
    /** {@return the root's value} {@code value} may be null off the root. */
    T broadcast(@Nullable T value, int root);

    /** {@return the value that the root has for this rank} {@code values} is by rank, and may be null off the root. */
    T scatter(@Nullable List<T> values, int root);

    /** {@return every rank's value, by rank} */
    List<T> allGather(T value);

    /** {@return every rank's value, by rank; null off the root} */
    @Nullable
    List<T> gather(T value, int root);

    /** Sends the k-th value to rank k, and returns what each rank sent to this one. */
    List<T> allToAll(List<T> values);

    /** {@return all ranks' values combined, with lower ranks on the left} {@code op} must be associative. */
    T allReduce(T value, BinaryOperator<T> op);

    /**
     * Sends each value to its rank, and returns those that came, by source in rank order. Its time and memory grow with the
     * number of messages and the logarithm of the ranks.
     */
    Map<Integer, T> exchange(Map<Integer, T> byDestination);

    /** Sends a value as one message, in {@link SendMode#STANDARD} mode. */
    void send(T value, int peer, int tag);

    /** {@return the value in the next matching message, or null from {@link Communicator#NO_RANK}} */
    @Nullable
    T recv(int peer, int tag);
}
