package io.jccl.internal.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Regions one after another. */
public final class Concatenation extends Pieces {
    private final Region[] parts;

    /** Where each part ends. */
    private final long[] ends;

    private final @Nullable ArrayParts arrayParts;

    /**
     * The part that was found last. Copies mostly go through the parts in order, so the next one is tried before
     * searching. A data race costs only a search.
     */
    private int lastPart;

    private Concatenation(Region[] parts, long[] ends) {
        super(ends[ends.length - 1], 0, parts);
        this.parts = parts;
        this.ends = ends;
        this.arrayParts = ArrayParts.of(parts, ends);
    }

    /** Throws {@link ArithmeticException} if their bytes cannot be counted in a {@code long}. */
    public static Region of(List<Region> regions) {
        List<Region> parts = new ArrayList<>(regions.size());
        for (Region region : regions) {
            if (region.pieces() instanceof Concatenation nested) {
                parts.addAll(Arrays.asList(nested.parts));
            } else if (region.bytes() > 0) {
                parts.add(region);
            }
        }
        if (parts.size() <= 1) {
            return parts.isEmpty() ? Region.NONE : parts.getFirst();
        }
        long[] ends = new long[parts.size()];
        for (int i = 0; i < ends.length; i++) {
            parts.set(i, safe(parts.get(i)));
            ends[i] = Math.addExact(i == 0 ? 0 : ends[i - 1], parts.get(i).bytes());
        }
        return Region.of(new Concatenation(parts.toArray(new Region[0]), ends));
    }

    @Override
    protected void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        if (arrayParts != null && !arrayParts.reaches(other)) {
            bounce(offsetBytes, other, otherOffsetBytes, length, gathers);
            return;
        }
        int first = partAt(offsetBytes);
        if (length == 0
                || (arrayParts != null
                        && arrayParts.copy(first, offsetBytes, other, otherOffsetBytes, length, gathers))) {
            return;
        }
        long done = 0;
        for (int i = first; done < length; i++) {
            long left = ends[i] - offsetBytes - done;
            long step = Math.min(left, length - done);
            copyBetween(parts[i], parts[i].bytes() - left, other, otherOffsetBytes + done, step, gathers);
            done += step;
        }
    }

    @Override
    protected Region slice(long offsetBytes, long length) {
        List<Region> covered = new ArrayList<>();
        long done = 0;
        for (int i = partAt(offsetBytes); done < length; i++) {
            long left = ends[i] - offsetBytes - done;
            covered.add(parts[i].slice(parts[i].bytes() - left, Math.min(left, length - done)));
            done += covered.getLast().bytes();
        }
        return of(covered);
    }

    @Override
    protected void addTo(List<Placement> placements) {
        for (Region part : parts) {
            part.addTo(placements);
        }
    }

    private int partAt(long offsetBytes) {
        int next = lastPart + 1;
        if (next >= ends.length || offsetBytes < ends[next - 1] || offsetBytes >= ends[next]) {
            int found = Arrays.binarySearch(ends, offsetBytes);
            next = found < 0 ? -found - 1 : found + 1;
        }
        lastPart = next;
        return next;
    }
}
