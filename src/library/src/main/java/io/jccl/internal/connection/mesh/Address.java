package io.jccl.internal.connection.mesh;

import io.jccl.internal.connection.shm.SharedHeap;
import java.nio.ByteBuffer;

/**
 * How to reach one rank of one communicator. Each rank picks its own address, so making a communicator needs no
 * agreement.
 *
 * @param rank the rank on the transport
 * @param serial the number by which that rank knows the communicator in control messages; never reused
 * @param firstTag the first of the tags that it receives on: one for each lane, and two for payloads sent without a
 *     header
 * @param directory the offset in its shared heap of the table of its FIFOs; {@link SharedHeap#NO_ROOM} if it has none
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
