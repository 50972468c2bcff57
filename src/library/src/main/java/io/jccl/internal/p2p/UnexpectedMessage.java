package io.jccl.internal.p2p;

import io.jccl.api.DataType;
import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.connection.Header;
import io.jccl.internal.memory.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: its envelope, and its payload if that came too. */
final class UnexpectedMessage extends IntrusiveList.Item<UnexpectedMessage> {
    Region payload = Region.NONE;
    int source;
    int tag;
    long bytes;
    long id;
    Envelope kind = Envelope.EAGER;
    DataType type = DataType.INT8;
    byte codec;
    SentAhead.@Nullable Arrival ahead;

    /** Set if this rank is the sender, and waits for the receive. */
    @Nullable
    Send ownSend;

    void describe(Envelope newKind, int newSource, int newTag, DataType newType, long newBytes, long newId) {
        type = newType;
        kind = newKind;
        source = newSource;
        tag = newTag;
        bytes = newBytes;
        id = newId;
        ownSend = null;
    }

    /** Whether its payload follows a go-ahead. */
    boolean isStreamed() {
        return kind != Envelope.EAGER && ownSend == null && ahead == null;
    }

    void keepPayload(Region from, long offsetBytes) {
        // Flow control counts only the message's bytes,
        // so a recycled buffer that is much larger would break its bound on memory.
        if (bytes > payload.bytes() || 2 * bytes + Header.BYTES < payload.bytes()) {
            byte[] room = new byte[(int) bytes];
            payload = Region.ofArray(room, MemorySegment.ofArray(room));
        }
        Region.copy(from, offsetBytes, payload, 0, bytes);
    }
}
