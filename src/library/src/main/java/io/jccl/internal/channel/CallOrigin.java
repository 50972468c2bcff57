package io.jccl.internal.channel;

/** Which of the library's calls a collective is part of. Ranks must agree on it, and messages name it. */
public enum CallOrigin {
    PLAIN,
    /** The exchange of lengths that opens a {@code …Bytes} call. */
    BYTES,
    /** The rest of a call that took two collectives. It shares the first one's number. */
    SEQUEL,
    INIT,
    DUPLICATE,
    SPLIT,
    SPLIT_BY_HOST,
    ALLOCATE_SHARED,
    COUNTER,
    ALLOCATE,
    EXECUTE,
    HALO,

    /** The barrier that opens {@code Values.exchange}, whose data then travels in private messages. */
    EXCHANGE,
    REDUCE_VALUES
}
