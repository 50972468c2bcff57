package io.jccl.internal.plan.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a thread block does, with every id resolved. The format's thirty ops come down to these few. */
public sealed interface PlanOp {
    /** Where an op stands in the file. {@code op} is such as {@code 7 (put)}, or {@code 2.1 (put)} inside a pipeline. */
    public record Site(int rank, int block, String op) {
        @Override
        public String toString() {
            return "rank " + rank + " tb " + block + " op " + op;
        }
    }

    /** Chunks of one rank's buffer. Packets lie in scratch, at twice the offset and length. */
    public record Operand(int rank, BufferType area, int index, int size, boolean packets) {}

    /** One direction of a channel, or with {@code from} equal to {@code to}, a semaphore. */
    public record Counter(String type, int from, int to, int number, int initial) {
        /** The type of an MSCCL connection: each of its signals must be waited for within the same call. */
        public static final String MESSAGE = "message";

        @Override
        public String toString() {
            return type.equals("semaphore")
                    ? "semaphore " + number
                    : type + " channel " + number + " from rank " + from;
        }
    }

    /** One thread block's part of an op that a group of thread blocks shares. */
    record Share(int position, int blocks) {
        static final Share WHOLE = new Share(0, 1);
    }

    Site site();

    /**
     * Stores the sum of the sources, in their order, in every target.
     *
     * @param port the port channel whose queue runs the move later; null if the thread block runs it at once
     * @param awaitsPackets whether the block first waits for the sources that are packets
     */
    record Move(
            Site site,
            List<Operand> sources,
            List<Operand> targets,
            String reduction,
            Share share,
            @Nullable Counter port,
            boolean awaitsPackets)
            implements PlanOp {}

    record Signal(Site site, Counter counter, boolean queued) implements PlanOp {}

    record Wait(Site site, Counter counter) implements PlanOp {}

    record Flush(Site site, Counter port) implements PlanOp {}

    record Barrier(Site site, int id, int blocks) implements PlanOp {}

    record Pipeline(Site site, int unitBytes, int chunks, List<PlanOp> body) implements PlanOp {}
}
