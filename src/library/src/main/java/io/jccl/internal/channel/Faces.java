package io.jccl.internal.channel;

import io.jccl.internal.schedule.Area;

/** The shapes of a halo's blocks. Two neighbours must agree on them, as faces with equal counts may still not fit. */
public final class Faces {
    /** This rank's, as the program gave it. */
    public final String fieldShape;

    private final long[] sentHashes;
    private final long[] receivedHashes;

    public Faces(String fieldShape, long[] sentHashes, long[] receivedHashes) {
        this.fieldShape = fieldShape;
        this.sentHashes = sentHashes;
        this.receivedHashes = receivedHashes;
    }

    long hash(Area area, int block) {
        return (area == Area.INPUT ? sentHashes : receivedHashes)[block];
    }
}
