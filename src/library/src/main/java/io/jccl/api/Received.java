package io.jccl.api;

import org.jspecify.annotations.Nullable;

/**
 * A value from {@link Values#recvFrom}, with the rank that sent it and its tag.
 *
 * @param value null only if the peer was {@link Communicator#NO_RANK}
 */
public record Received<T>(@Nullable T value, int source, int tag) {}
