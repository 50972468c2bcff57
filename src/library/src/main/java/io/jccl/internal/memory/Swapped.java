package io.jccl.internal.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Elements that are stored in the other byte order, seen in the native one: they are swapped as they are copied. */
public final class Swapped extends Pieces {
    private static final int BLOCK_BYTES = 8 << 10;

    private final Region stored;
    private final int elementBytes;

    private Swapped(Region stored, int elementBytes) {
        super(stored.bytes(), 1, stored);
        this.stored = stored;
        this.elementBytes = elementBytes;
    }

    /** {@code stored} is a whole number of elements. */
    public static Region of(Region stored, int elementBytes) {
        return stored.bytes() == 0 || elementBytes == 1 ? stored : Region.of(new Swapped(safe(stored), elementBytes));
    }

    @Override
    protected void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        Staging block = Staging.borrow(BLOCK_BYTES);
        try {
            for (long done = 0; done < length; ) {
                long at = offsetBytes + done;
                long step = Math.min(BLOCK_BYTES, wholeElementBytes(at, length - done));
                if (step == 0) {
                    copyBetween(stored, mirrored(at), other, otherOffsetBytes + done, 1, gathers);
                } else if (gathers) {
                    stored.copyTo(at, block.address(), step);
                    swap(block.address(), step);
                    other.copyFrom(block.address(), otherOffsetBytes + done, step);
                } else {
                    other.copyTo(otherOffsetBytes + done, block.address(), step);
                    swap(block.address(), step);
                    stored.copyFrom(block.address(), at, step);
                }
                done += Math.max(1, step);
            }
        } finally {
            Staging.giveBack(block);
        }
    }

    /** If the range splits an element, each of that element's bytes becomes a part of its own. */
    @Override
    protected Region slice(long offsetBytes, long length) {
        List<Region> parts = new ArrayList<>();
        for (long at = offsetBytes;
                at < offsetBytes + length;
                at += parts.getLast().bytes()) {
            long whole = wholeElementBytes(at, offsetBytes + length - at);
            parts.add(whole == 0 ? stored.slice(mirrored(at), 1) : of(stored.slice(at, whole), elementBytes));
        }
        return Concatenation.of(parts);
    }

    @Override
    protected void addTo(List<Placement> placements) {
        int first = placements.size();
        stored.addTo(placements);
        // Two swaps undo each other, and their order makes no difference.
        placements
                .subList(first, placements.size())
                .replaceAll(each -> new Placement(each.hull(), each.tree(), each.swaps() ^ (elementBytes - 1)));
    }

    @Override
    boolean repeats() {
        return stored.repeats();
    }

    @Override
    boolean isMadeOf(int widerBytes) {
        return stored.isMadeOf(widerBytes);
    }

    @Override
    Region within() {
        return stored.within();
    }

    private long wholeElementBytes(long offsetBytes, long length) {
        return offsetBytes % elementBytes == 0 ? length & -elementBytes : 0;
    }

    private long mirrored(long offsetBytes) {
        return offsetBytes ^ (elementBytes - 1);
    }

    private void swap(long address, long length) {
        ValueLayout element = switch (elementBytes) {
            case Long.BYTES -> ValueLayout.JAVA_LONG;
            case Integer.BYTES -> ValueLayout.JAVA_INT;
            default -> ValueLayout.JAVA_SHORT;
        };
        MemorySegment.copy(
                RawMemory.ALL,
                element.withOrder(ByteOrder.BIG_ENDIAN),
                address,
                RawMemory.ALL,
                element.withOrder(ByteOrder.LITTLE_ENDIAN),
                address,
                length / elementBytes);
    }
}
