package io.jccl.internal.memory;

import io.jccl.internal.memory.RunTree.Located;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs of a {@link RunTree} in another region. */
public final class Selection extends Pieces {
    /**
     * Up to this many bytes of addressable memory are copied run by run, which is quicker than going through a tile.
     */
    private static final int MAX_DIRECT_BYTES = 64;

    /**
     * From this mean run length, looking up each run in the other region's pieces costs less than copying twice through
     * a buffer.
     */
    private static final int MIN_UNBOUNCED_RUN_BYTES = 256;

    /** The underlying memory, from the tree's lowest byte to its highest. */
    private final Region base;

    private final RunTree tree;
    private final @Nullable ShortRuns shortRuns;
    private final @Nullable ListedElements listed;

    private Selection(Region base, RunTree tree) {
        super(tree.bytes, tree.depth, base);
        this.base = base;
        this.tree = tree;
        this.shortRuns = ShortRuns.suit(base, tree) ? new ShortRuns(base, tree) : null;
        this.listed = ListedElements.of(base, tree);
    }

    /** The tree lies within {@code whole}, with its lowest byte at this offset. */
    public static Region of(Region whole, long offsetBytes, RunTree tree) {
        Region base = whole.slice(tree.bytes == 0 ? 0 : offsetBytes, tree.reach);
        return tree.isRun() ? base : Region.of(new Selection(safe(base), tree));
    }

    /**
     * If {@code target} is a list of elements of a {@code double[]} and {@code source} has an address, adds a double
     * from there to each in one pass, and returns true. Otherwise it does nothing.
     */
    public static boolean tryAddDoubles(Region source, long sourceOffsetBytes, Region target) {
        return target.pieces() instanceof Selection selection
                && selection.listed != null
                && selection.listed.tryAddDoubles(source, sourceOffsetBytes);
    }

    @Override
    protected void copy(long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        if (listed != null && listed.covers(offsetBytes, length)) {
            listed.copy(offsetBytes, other, otherOffsetBytes, length, gathers);
        } else if (shortRuns != null
                && length > (base.isAddressable() && other.isAddressable() ? MAX_DIRECT_BYTES : Long.BYTES)) {
            // A tile copies only whole elements of the base's array,
            // so partial elements at either end are copied run by run.
            long head = -offsetBytes & (shortRuns.unitBytes() - 1);
            long body = (length - head) & -shortRuns.unitBytes();
            shortRuns.copy(offsetBytes + head, other, otherOffsetBytes + head, body, gathers);
            if (body < length) {
                long tail = head + body;
                copyRuns(tree, 0, offsetBytes, other, otherOffsetBytes, head, gathers);
                copyRuns(tree, 0, offsetBytes + tail, other, otherOffsetBytes + tail, length - tail, gathers);
            }
        } else if (other.isContiguous() || tree.bytes / tree.runs >= MIN_UNBOUNCED_RUN_BYTES) {
            copyRuns(tree, 0, offsetBytes, other, otherOffsetBytes, length, gathers);
        } else {
            bounce(offsetBytes, other, otherOffsetBytes, length, gathers);
        }
    }

    @Override
    protected Region slice(long offsetBytes, long length) {
        Located part = tree.slice(offsetBytes, length);
        return of(base, part.start(), part.tree());
    }

    @Override
    protected void addTo(List<Placement> placements) {
        addTo(placements, base, tree);
    }

    @Override
    boolean repeats() {
        return tree.repeats() || (base.repeats() && super.repeats());
    }

    @Override
    boolean isMadeOf(int elementBytes) {
        if (base.isContiguous()) {
            return tree.lengthBits % elementBytes == 0;
        }
        return (tree.grainBits % elementBytes == 0 && base.isMadeOf(elementBytes)) || super.isMadeOf(elementBytes);
    }

    @Override
    Region within() {
        return base.within();
    }

    /** Copies run by run. {@code node} is not itself a run, and starts at offset {@code at} in the base. */
    private void copyRuns(
            RunTree node, long at, long position, Region other, long otherAt, long length, boolean gathers) {
        long index = node.indexAt(position);
        long into = position - node.bytesBefore(index);
        for (long done = 0; done < length; index++, into = 0) {
            long step = Math.min(node.bytesOf(index) - into, length - done);
            if (node.isRunAt(index)) {
                copyBetween(base, at + node.offsetOf(index) + into, other, otherAt + done, step, gathers);
            } else {
                copyRuns(node.part(index), at + node.offsetOf(index), into, other, otherAt + done, step, gathers);
            }
            done += step;
        }
    }

    /** If the base is not contiguous, this splits the tree until each part lies within one piece of the base. */
    private static void addTo(List<Placement> placements, Region hull, RunTree node) {
        if (hull.isContiguous()) {
            placements.add(new Placement(hull, node, 0));
        } else if (node.isRun()) {
            hull.addTo(placements);
        } else if (node.isEven()) {
            // At stride 0, two repeats are enough:
            // they cover the same bytes as more would, and still overlap each other.
            long count = node.stride == 0 ? 2 : node.count;
            long half = node.bytesBefore(count / 2);
            for (Located part : List.of(node.slice(0, half), node.slice(half, node.bytesBefore(count) - half))) {
                addTo(placements, hull.slice(part.start(), part.tree().reach), part.tree());
            }
        } else {
            for (long i = 0; i < node.count; i++) {
                addTo(placements, hull.slice(node.offsetOf(i), node.part(i).reach), node.part(i));
            }
        }
    }
}
