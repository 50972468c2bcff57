package io.jccl.internal.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a {@link Region} that is not contiguous. Offsets count its bytes as if they were packed together. It
 * has no address, so it is only ever copied, a run at a time, straight to or from the other side of the copy.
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

    /**
     * {@code sources} are the regions that it takes its memory from, and {@code levels} is how much nesting it adds to
     * theirs.
     */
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

    /** Returns a part of it. The range is neither empty nor the whole, which the caller handles. */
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

    /** A simpler region that contains all of its memory, for a quick test of overlap; null if there is none. */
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

    /**
     * As {@link #copy}, through a small native buffer. For short runs, that costs less than accessing {@code other}
     * once for each run.
     */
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

    /**
     * A call does not hold the arenas of pieces open, so memory that another thread could close is reached through
     * checked copies.
     */
    protected static Region safe(Region source) {
        return source.isShared() ? source.unattended() : source;
    }

    // No lock is needed: a Coverage is immutable apart from its caches, so a data race only builds it twice.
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
