package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Pieces;
import io.jccl.internal.memory.Placement;
import io.jccl.internal.memory.Region;
import java.util.List;

/** Floats, seen as halves: they are rounded as they are read, and widened as they are written. */
public final class Narrowed extends Pieces {
    /** Separate from the channel's tiles, because a kernel may copy from this region while it is using those. */
    private static final ThreadLocal<Tiles> TILES = ThreadLocal.withInitial(Tiles::new);

    private final Region floats;
    private final DataType half;

    private Narrowed(Region floats, DataType half) {
        super(floats.bytes() / 2, 1, floats);
        this.floats = floats;
        this.half = half;
    }

    public static Region of(Region floats, DataType half) {
        return floats.bytes() == 0 ? floats : Region.of(new Narrowed(safe(floats), half));
    }

    @Override
    protected void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        if (gathers) {
            Halves.convert(
                    TILES.get(),
                    DataType.FLOAT32,
                    floats,
                    2 * offsetBytes,
                    half,
                    other,
                    otherOffsetBytes,
                    length / Short.BYTES);
        } else {
            Halves.convert(
                    TILES.get(),
                    half,
                    other,
                    otherOffsetBytes,
                    DataType.FLOAT32,
                    floats,
                    2 * offsetBytes,
                    length / Short.BYTES);
        }
    }

    @Override
    protected Region slice(long offsetBytes, long length) {
        return of(floats.slice(2 * offsetBytes, 2 * length), half);
    }

    @Override
    protected void addTo(List<Placement> placements) {
        floats.addTo(placements);
    }
}
