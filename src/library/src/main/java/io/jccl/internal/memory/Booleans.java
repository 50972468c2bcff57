package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * Part of a {@code boolean[]}, which no segment can view, seen as bytes. True is read as 1, and any byte but 0 is
 * stored as true.
 */
public final class Booleans extends Pieces {
    private final boolean[] flags;
    private final int first;

    private Booleans(boolean[] flags, int first, long count) {
        super(count, 0);
        this.flags = flags;
        this.first = first;
    }

    public static Region of(boolean[] flags) {
        return flags.length == 0 ? Region.NONE : Region.of(new Booleans(flags, 0, flags.length));
    }

    @Override
    protected void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        PackingTile tile = PackingTile.of(ArrayKind.BYTES, gathers);
        byte[] packed = (byte[]) requireNonNull(tile.region.array());
        for (long done = 0; done < length; done += packed.length) {
            int step = (int) Math.min(packed.length, length - done);
            int at = (int) (first + offsetBytes + done);
            if (gathers) {
                for (int i = 0; i < step; i++) {
                    packed[i] = (byte) (flags[at + i] ? 1 : 0);
                }
                Region.copy(tile.region, 0, other, otherOffsetBytes + done, step);
            } else {
                Region.copy(other, otherOffsetBytes + done, tile.region, 0, step);
                for (int i = 0; i < step; i++) {
                    flags[at + i] = packed[i] != 0;
                }
            }
        }
    }

    @Override
    protected Region slice(long offsetBytes, long length) {
        return Region.of(new Booleans(flags, (int) (first + offsetBytes), length));
    }

    /**
     * A placement is only compared with others, never read, so any segment with the right bounds can stand for the
     * array.
     */
    @Override
    protected void addTo(List<Placement> placements) {
        Region.ofArray(flags, RawMemory.ALL.asSlice(first, bytes)).addTo(placements);
    }

    @Override
    boolean repeats() {
        return false;
    }
}
