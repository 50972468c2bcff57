package io.jccl.internal.memory;

import org.jspecify.annotations.Nullable;

/**
 * The smallest range that contains some regions, as a quick first test for overlap. When a program works through a
 * buffer in order, each new region lies outside it.
 */
public final class Hull {
    private @Nullable Object array;
    private long start;
    private long end;

    /** Whether no one range can describe the regions, as when they are in different arrays. */
    private boolean scattered;

    public void clear() {
        array = null;
        end = start;
        scattered = false;
    }

    @SuppressWarnings("ReferenceEquality")
    public void add(Region region) {
        if (region.bytes() == 0) {
            return;
        } else if (start == end) {
            array = region.array();
            start = region.start();
            end = start;
        }
        scattered |= region.array() != array || region.hidesArray() || !region.isContiguous();
        start = Math.min(start, region.start());
        end = Math.max(end, region.start() + region.bytes());
    }

    /** False only if the region overlaps none of those that were added. */
    @SuppressWarnings("ReferenceEquality")
    public boolean mayOverlap(Region region) {
        return scattered
                || region.hidesArray()
                || !region.isContiguous()
                || (region.start() < end && region.start() + region.bytes() > start && region.array() == array);
    }
}
