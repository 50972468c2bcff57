package io.jccl.internal.connection.mesh;

import io.jccl.internal.connection.shm.SharedHeap;
import java.nio.ByteBuffer;

/**
 * How to reach one rank of one communicator. Each rank picks its own, so making a communicator needs no agreement.
 *
 * @param rank its rank on the transport
 * @param serial its name for the communicator in control messages, never used twice
 * @param firstTag the first of the tags that it listens on: one for each lane, and two for payloads that come apart
 * @param directory where in its shared heap it lists its FIFOs; {@link SharedHeap#NO_ROOM} if it has none
 */
public record Address(int rank, long serial, int firstTag, long directory) {
    public static final int BYTES = 2 * Integer.BYTES + 2 * Long.BYTES;

    public Address(int rank, long serial, int firstTag) {
        this(rank, serial, firstTag, SharedHeap.NO_ROOM);
    }

    public static Address readFrom(ByteBuffer bytes) {
        return new Address(bytes.getInt(), bytes.getLong(), bytes.getInt(), bytes.getLong());
    }

    public void writeTo(ByteBuffer bytes) {
        bytes.putInt(rank).putLong(serial).putInt(firstTag).putLong(directory);
    }

    public Address withDirectory(long offset) {
        return new Address(rank, serial, firstTag, offset);
    }

    public boolean hasDirectory() {
        return directory != SharedHeap.NO_ROOM;
    }
}
