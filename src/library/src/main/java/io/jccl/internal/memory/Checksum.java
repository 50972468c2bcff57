package io.jccl.internal.memory;

import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32C;

/** A checksum of a region, for telling later whether the program has changed it. */
public final class Checksum {
    public static final String CHANGED =
            "the memory that it sends was changed while it was pending; await the request before writing there";

    private static final int TILE_BYTES = 8 << 10;
    private static final long UNREADABLE = -1;

    private final long value;

    public Checksum(Region memory) {
        value = of(memory);
    }

    /**
     * Whether the memory has changed. False if its arena has been closed, because that mistake is reported separately.
     */
    public boolean differsFrom(Region memory) {
        long now = of(memory);
        return now != value && now != UNREADABLE;
    }

    private static long of(Region memory) {
        byte[] tile = new byte[(int) Math.min(TILE_BYTES, memory.bytes())];
        Region tileMemory = Region.ofArray(tile, MemorySegment.ofArray(tile));
        CRC32C sum = new CRC32C();
        try {
            for (long at = 0; at < memory.bytes(); at += tile.length) {
                int bytes = (int) Math.min(tile.length, memory.bytes() - at);
                Region.copy(memory, at, tileMemory, 0, bytes);
                sum.update(tile, 0, bytes);
            }
            return sum.getValue();
        } catch (MemoryGoneException gone) {
            return UNREADABLE;
        }
    }
}
