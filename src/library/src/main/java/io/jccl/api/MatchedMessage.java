package io.jccl.api;

/**
 * A message claimed by {@link Communicator#matchProbe}, which no other receive can take. Use it to receive a message of
 * unknown length.
 *
 * {@snippet :
 * if (world.rank() == 0) {
 *     world.send(Span.of(new int[] {1, 2, 3}), 1, 7);
 * } else if (world.rank() == 1) {
 *     MatchedMessage message = world.matchProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG);
 *     int[] data = new int[(int) message.status().count(DataType.INT32)];
 *     message.recv(Span.of(data));
 * }
 * }
 *
 * <p>Receive it exactly once. A second receive throws {@link IllegalStateException}, and {@link Communicator#close()}
 * reports a message that was never received.
 */
public interface MatchedMessage {
    /** {@return the message's source, tag and length} */
    Status status();

    /** Receives the message, and returns its status. It blocks and throws as {@link Communicator#recv} does. */
    Status recv(Span data);

    /** Starts receiving the message without blocking, and returns the request. */
    Request recvAsync(Span data);

    /**
     * Blocks until the message is in a new array of its length, and returns that.
     *
     * @throws IllegalStateException if it is too long for an array; it can then still be received into a span
     */
    byte[] recvBytes();
}
