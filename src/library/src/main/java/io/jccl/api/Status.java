package io.jccl.api;

/**
 * What a receive or probe found.
 *
 * @param source the sender's rank, or {@link Communicator#NO_RANK} if that was the peer
 * @param tag the message's tag
 * @param byteSize the message's length in bytes
 */
public record Status(int source, int tag, long byteSize) {
    /**
     * {@return the message's length in elements of {@code type}}
     *
     * @throws IllegalArgumentException if that is not a whole number
     */
    public long count(DataType type) {
        if (type == null || byteSize % type.byteSize() != 0) {
            throw new IllegalArgumentException("a message of " + byteSize + " bytes is not a whole number of " + type
                    + " elements; use the type that it was sent as");
        }
        return byteSize / type.byteSize();
    }
}
