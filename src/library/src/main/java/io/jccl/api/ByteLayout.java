package io.jccl.api;

import io.jccl.internal.memory.RunList;
import io.jccl.internal.memory.RunTree;

/**
 * A pattern of bytes in memory, and their order, like an MPI derived datatype. {@link Span#select} applies it.
 *
 * {@snippet :
 * // The first 8 bytes of each of 100 structs of 24 bytes.
 * ByteLayout firstFields = ByteLayout.run(8).repeated(100, 24);
 * Span structs = Span.of(new double[300]);
 * world.allReduce(structs.select(0, firstFields), ReduceOp.SUM);
 * }
 *
 * <p>It is immutable and names no memory, so one layout serves any number of spans. Its size does not depend on how
 * often a part is repeated. Offsets count from an origin, and may be negative. Layouts with gaps can be nested at least
 * 256 deep. Its methods throw {@link IllegalArgumentException} for deeper nesting, null, a negative count, or over
 * 2<sup>63</sup> bytes.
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

    /** {@return a layout of {@code bytes} consecutive bytes, starting at the origin} */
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

    /**
     * {@return {@code count} repeats of this layout, whose origins are {@code strideBytes} apart} The stride may be
     * negative.
     */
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
