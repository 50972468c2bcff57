package io.jccl.internal.enqueue;

import io.jccl.api.Plan;
import io.jccl.api.Span;
import io.jccl.internal.plan.ProvedPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checks on a call of {@code execute}. */
final class PlanCall {
    private PlanCall() {}

    static ProvedPlan proved(@Nullable Plan plan, int ranks) {
        if (!(plan instanceof ProvedPlan proved)) {
            throw new IllegalArgumentException("the plan is " + plan + "; get one from Plan.load");
        } else if (proved.ranks() != ranks) {
            throw new IllegalArgumentException(plan + " is for " + proved.ranks() + " ranks, but the communicator has "
                    + ranks + "; split it, or load a plan for " + ranks);
        }
        proved.checkRunnable();
        return proved;
    }

    /** Returns the elements in one of the plan's chunks. */
    static long chunkCount(ProvedPlan plan, Span send, Span recv, int rank) {
        Arguments.sameType(send, recv);
        Span larger = plan.outputChunks() > plan.inputChunks() ? recv : send;
        long chunkCount = plan.chunkCount(larger.count(), send.type());
        if (chunkCount < 0
                || send.count() != chunkCount * plan.inputChunks()
                || recv.count() != chunkCount * plan.outputChunks()) {
            throw new IllegalArgumentException(plan + " does not take " + send.count() + " " + send.type()
                    + " elements in send and " + recv.count() + " in recv; " + nearest(plan, larger));
        }
        return chunkCount;
    }

    /** For spans that {@link #chunkCount} has passed. */
    static boolean isInPlace(ProvedPlan plan, Span send, Span recv, int rank) {
        boolean gathers = plan.outputChunks() > plan.inputChunks();
        Span larger = gathers ? recv : send;
        Span smaller = gathers ? send : recv;
        boolean inPlace =
                Overlap.isInPlace(larger, smaller.count() == larger.count() ? 0 : rank * smaller.count(), smaller);
        if (smaller.count() == 0) {
            return plan.inPlace();
        } else if (!plan.allows(inPlace)) {
            throw new IllegalArgumentException(plan
                    + (plan.inPlace()
                            ? " works in place; pass the same memory, or as the smaller span this rank's block of the larger"
                            : " works out of place; pass separate memory for send and recv"));
        }
        return inPlace;
    }

    private static String nearest(ProvedPlan plan, Span larger) {
        List<String> sizes = plan.nearestCounts(larger.count(), larger.type()).stream()
                .map(count -> {
                    long chunkCount = count / plan.largerChunks();
                    long sendCount = chunkCount * plan.inputChunks();
                    return sendCount + " and " + chunkCount * plan.outputChunks() + " elements ("
                            + sendCount * larger.type().byteSize() + " and "
                            + chunkCount * plan.outputChunks() * larger.type().byteSize() + " bytes)";
                })
                .toList();
        return sizes.isEmpty()
                ? "no size fits that type"
                : "the nearest sizes that fit are " + String.join(", or ", sizes);
    }
}
