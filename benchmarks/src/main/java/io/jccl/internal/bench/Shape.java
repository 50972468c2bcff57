package io.jccl.internal.bench;

/** How a collective's two buffers relate, and which arguments it takes. */
record Shape(Flow flow, Split split, boolean reduces, boolean rooted) {
    static final Shape WHOLE = of(Flow.WHOLE_TO_WHOLE, Split.NONE);

    enum Flow {
        NOTHING,
        WHOLE_TO_WHOLE,
        BLOCK_TO_WHOLE,
        WHOLE_TO_BLOCK
    }

    /** How a whole buffer divides into one block for each rank. */
    enum Split {
        NONE,
        EVEN,
        /** Block k is about k + 1 times the first. */
        UNEVEN,
        /** As UNEVEN, rotated on each rank, so that i sends j what j sends i, as in place demands. */
        PAIRWISE
    }

    static Shape of(Flow flow, Split split) {
        return new Shape(flow, split, false, false);
    }

    Shape reducing() {
        return new Shape(flow, split, true, rooted);
    }

    Shape withRoot() {
        return new Shape(flow, split, reduces, true);
    }
}
