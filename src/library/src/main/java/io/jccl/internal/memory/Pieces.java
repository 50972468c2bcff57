package io.jccl.internal.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a {@link Region} that is not one stretch. Offsets count its bytes as if they were. It is only ever copied,
 * a run at a time, straight between its own memory and where the bytes are going.
 */
public abstract class Pieces {
    private static final int BOUNCE_BYTES = 8 << 10;

    final long bytes;
    final boolean readOnly;

    /** One region for each arena that can be closed. */
    final List<Region> arenas;

    /** How deeply layouts are nested in it. */
    final int depth;

    private @Nullable Coverage coverage;

    /** {@code sources} are the regions that it takes its memory from, and it nests them so many levels deeper. */
    protected Pieces(long bytes, int levels, Region... sources) {
        this.bytes = bytes;
        boolean anyReadOnly = false;
        int deepest = 0;
        Map<MemorySegment.Scope, Region> byScope = new HashMap<>();
        for (Region source : sources) {
            anyReadOnly |= source.isReadOnly();
            deepest = Math.max(deepest, source.depth());
            for (Region arena : source.arenas()) {
                byScope.put(arena.segment().scope(), arena);
            }
        }
        this.readOnly = anyReadOnly;
        this.depth = deepest + levels;
        this.arenas = List.copyOf(byScope.values());
    }

    /** Copies some of its bytes to {@code other} if it {@code gathers}, and otherwise from there. */
    protected abstract void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers);

    /** Neither empty nor the whole. */
    protected abstract Region slice(long offsetBytes, long length);

    /** Adds the memory that it names, in order. */
    protected abstract void addTo(List<Placement> placements);

    /** Whether it names some byte twice. */
    boolean repeats() {
        return coverage().repeats();
    }

    boolean isMadeOf(int elementBytes) {
        return coverage().isMadeOf(elementBytes);
    }

    /** A simpler region that has all of its memory, if it knows of one. */
    @Nullable
    Region within() {
        return null;
    }

    protected static void copyBetween(
            Region own, long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        if (own.array() != null && other.isAddressable()) {
            ArrayCopies.withAddress(own, offsetBytes, other.address(otherOffsetBytes), length, gathers);
        } else if (gathers) {
            Region.copy(own, offsetBytes, other, otherOffsetBytes, length);
        } else {
            Region.copy(other, otherOffsetBytes, own, offsetBytes, length);
        }
    }

    /** As {@link #copy}, by way of a little native memory. For short runs that costs less than reaching {@code other} for each. */
    final void bounce(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        Staging block = Staging.borrow(BOUNCE_BYTES);
        try {
            for (long done = 0; done < length; done += BOUNCE_BYTES) {
                long part = Math.min(BOUNCE_BYTES, length - done);
                if (gathers) {
                    copy(offsetBytes + done, Region.ADDRESSES, block.address(), part, true);
                    other.copyFrom(block.address(), otherOffsetBytes + done, part);
                } else {
                    other.copyTo(otherOffsetBytes + done, block.address(), part);
                    copy(offsetBytes + done, Region.ADDRESSES, block.address(), part, false);
                }
            }
        } finally {
            Staging.giveBack(block);
        }
    }

    /** No pin holds a piece, so one that another thread could close is reached through checked copies. */
    protected static Region safe(Region source) {
        return source.isShared() ? source.unattended() : source;
    }

    // It is immutable but for a hint, so a race merely makes it twice.
    final Coverage coverage() {
        Coverage known = coverage;
        if (known == null) {
            List<Placement> placements = new ArrayList<>();
            addTo(placements);
            known = new Coverage(placements);
            coverage = known;
        }
        return known;
    }
}
