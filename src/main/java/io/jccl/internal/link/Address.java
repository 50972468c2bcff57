package io.jccl.internal.link;

import java.nio.ByteBuffer;

/**
 * How to reach one rank of one communicator. Each rank picks its own, so making a communicator needs no agreement.
 *
 * @param rank its rank on the transport
 * @param serial its name for the communicator in notices, never used twice
 * @param firstTag the first of the tags that it listens on, one for each lane
 */
public record Address(int rank, long serial, int firstTag) {
    public static final int BYTES = 2 * Integer.BYTES + Long.BYTES;

    public static Address readFrom(ByteBuffer bytes) {
        return new Address(bytes.getInt(), bytes.getLong(), bytes.getInt());
    }

    public void writeTo(ByteBuffer bytes) {
        bytes.putInt(rank).putLong(serial).putInt(firstTag);
    }
}
