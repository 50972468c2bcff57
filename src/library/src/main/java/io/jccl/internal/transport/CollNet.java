package io.jccl.internal.transport;

/**
 * The network's own allreduce among a fixed group of ranks: MPI's non-blocking one, behind which a site may have put
 * SHARP, HCOLL or UCC. All of the group start the same reductions in the same order, one at a time.
 */
public interface CollNet {
    /** The element types that can be reduced. Integers are signed. */
    enum Element {
        INT32(4),
        INT64(8),
        FLOAT32(4),
        FLOAT64(8);

        public final int bytes;

        Element(int bytes) {
            this.bytes = bytes;
        }
    }

    /** The reduction operators. */
    enum Op {
        SUM,
        PROD,
        MIN,
        MAX,
        AND,
        OR,
        XOR
    }

    /** Reduces in place. The memory must stay valid until {@link #test} has returned true. */
    void start(long address, int count, Element element, Op op);

    /**
     * Makes progress, and returns whether the reduction has finished. Do not call it again after it has returned true.
     */
    boolean test();

    /** An unfinished reduction cannot be cancelled. It is abandoned, and may touch its memory at any later time. */
    void close();
}
