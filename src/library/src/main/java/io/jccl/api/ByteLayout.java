package io.jccl.api;

import io.jccl.internal.memory.RunList;
import io.jccl.internal.memory.RunTree;

/**
 * Which bytes of some memory are meant, and in what order, as an MPI datatype says it. {@link Span#select} applies it.
 *
 * <p>It is immutable and names no memory, so one layout serves any number of spans. Its size does not depend on how often a
 * part is repeated. Offsets count from an origin, and may be negative. Layouts with gaps can be nested at least 256 deep.
 */
public final class ByteLayout {
    /** The offset of its lowest byte. */
    final long start;

    final RunTree tree;

    private ByteLayout(long start, RunTree tree) {
        Shapes.checkDepth(tree.depth());
        this.start = start;
        this.tree = tree;
    }

    /** {@return so many bytes from the origin on} */
    public static ByteLayout run(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("bytes is " + bytes + "; give 0 or more");
        }
        return new ByteLayout(0, RunTree.run(bytes));
    }

    /** {@return the parts in this order, each with its origin at its offset} The arrays are not kept. */
    public static ByteLayout of(long[] offsetsBytes, ByteLayout[] parts) {
        if (offsetsBytes == null || parts == null || offsetsBytes.length != parts.length) {
            throw new IllegalArgumentException(
                    "offsetsBytes and parts must be arrays of one length; give an offset for each part");
        }
        try {
            RunList list = new RunList(parts.length);
            for (int i = 0; i < parts.length; i++) {
                if (parts[i] == null) {
                    throw new IllegalArgumentException("parts[" + i + "] is null; leave it out, or give run(0)");
                }
                list.add(Math.addExact(offsetsBytes[i], parts[i].start), parts[i].tree);
            }
            RunTree.Located all = list.build();
            return new ByteLayout(all.start(), all.tree());
        } catch (ArithmeticException overflow) {
            throw tooLarge(overflow);
        }
    }

    /** {@return this layout so many times, each with its origin {@code strideBytes} after that of the last} */
    public ByteLayout repeated(long count, long strideBytes) {
        if (count < 0) {
            throw new IllegalArgumentException("count is " + count + "; give 0 or more");
        }
        try {
            RunTree all = tree.repeated(count, strideBytes);
            return new ByteLayout(
                    all.bytes() == 0 ? 0 : Math.addExact(start, Math.min(0, (count - 1) * strideBytes)), all);
        } catch (ArithmeticException overflow) {
            throw tooLarge(overflow);
        }
    }

    private static IllegalArgumentException tooLarge(ArithmeticException overflow) {
        return new IllegalArgumentException(
                "the layout has or spans over 2^63 bytes; give lower counts or offsets", overflow);
    }
}
