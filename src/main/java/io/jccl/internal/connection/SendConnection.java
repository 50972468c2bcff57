package io.jccl.internal.connection;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/** The sending end of an ordered stream of messages to one peer. It sends one at a time, and never blocks. */
public interface SendConnection {
    /**
     * Moves a message on. Call it with the same arguments until it is {@link Progress#DONE}, when the source may be
     * reused and the receiver needs nothing more from this rank.
     *
     * @param header null if the receiver expects none; it then knows the length, which is not zero
     *
     */
    Progress send(@Nullable Header header, Region source, long offsetBytes, int bytes, ProtocolThresholds thresholds);

    /** Gives up what is under way, and returns whether the source's own memory may still be read. */
    boolean close();
}
