package io.jccl.api;

/** A message claimed by a matched probe. No other receive can take it, and it can be received once. */
public interface MatchedMessage {
    /** {@return the message's source, tag and length} */
    Status status();

    /** Receives the message, as {@link Communicator#recv} would, and returns its status. */
    Status recv(Span data);

    /** Starts receiving the message, and returns the request. */
    Request recvAsync(Span data);

    /** Receives the message into a new array of its length, and returns that. */
    byte[] recvBytes();
}
