package io.jccl.internal.schedule;

import java.util.List;

/**
 * One thing that a rank does: it sends {@code left}, or stores {@code left} or {@code left ∘ right} in {@code target}.
 * A step that receives has {@link Slice#INCOMING} as one of its operands.
 */
public record Step(Kind kind, int peer, Slice left, Slice right, Slice target) {
    static final int NO_PEER = -1;

    /** What a step does. */
    public enum Kind {
        SEND,
        RECV,
        RECV_REDUCE,
        COPY,
        REDUCE,
        /** The network replaces {@code target} with its reduction over the hosts' leaders, who all take this step. */
        COLLNET
    }

    public boolean sends() {
        return kind == Kind.SEND;
    }

    public boolean receives() {
        return kind == Kind.RECV || kind == Kind.RECV_REDUCE;
    }

    public boolean reduces() {
        return kind == Kind.REDUCE || kind == Kind.RECV_REDUCE;
    }

    /**
     * Whether the step must stay in its round even if its data is ready earlier: a barrier's signal, or a CollNet
     * reduction.
     */
    public boolean isFence() {
        return kind == Kind.COLLNET || extent().width() == 0;
    }

    /** The slice that gives the step its length: the user's data rather than padded scratch, if it names both. */
    public Slice extent() {
        for (Slice operand : List.of(left, right, target)) {
            Slice extent = operand.extent();
            if (extent.area() == Area.INPUT || extent.area() == Area.OUTPUT) {
                return extent;
            }
        }
        return kind == Kind.SEND ? left : target;
    }

    @Override
    public String toString() {
        if (kind == Kind.COLLNET) {
            return "collnet " + target;
        }
        return kind == Kind.SEND
                ? "send " + left + " to " + peer
                : target + " = " + left + (reduces() ? " ∘ " + right : "") + (receives() ? " from " + peer : "");
    }
}
