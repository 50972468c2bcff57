package io.jccl.internal.plan.verify;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.plan.parse.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node of a plan's data flow: a value on a rank, which is that rank's input, was sent from another rank, or is a sum
 * made there.
 */
public final class Flow {
    /** Greater than the ids of its operands, so sorting by id gives an order in which flows can run. */
    public final int id;

    public final int rank;
    /** The length of the longest chain of transfers that leads to this value. */
    public final int level;

    public final int inputChunk;
    /** What was sent, or the left operand of a sum; null for an input. */
    public final @Nullable Flow first;

    public final @Nullable Flow second;

    private Flow(int id, int rank, int level, int inputChunk, @Nullable Flow first, @Nullable Flow second) {
        this.id = id;
        this.rank = rank;
        this.level = level;
        this.inputChunk = inputChunk;
        this.first = first;
        this.second = second;
    }

    public boolean isInput() {
        return first == null;
    }

    public boolean isTransfer() {
        return first != null && second == null;
    }

    public List<Flow> operands() {
        return first == null ? List.of() : second == null ? List.of(first) : List.of(first, second);
    }

    /** Makes flows. It reuses transfers, so that no value is sent to a rank twice. */
    static final class Maker {
        private final Map<Long, Flow> transfers = new HashMap<>();
        private int made;

        Flow input(int rank, int chunk) {
            return new Flow(nextId(), rank, 0, chunk, null, null);
        }

        Flow sum(Flow left, Flow right) {
            return new Flow(nextId(), left.rank, Math.max(left.level, right.level), -1, left, right);
        }

        /**
         * The same value on {@code rank}. If the value passed through that rank earlier, that flow is reused instead of
         * a new transfer.
         */
        Flow on(int rank, Flow flow) {
            for (Flow source = flow; ; source = requireNonNull(source.first)) {
                if (source.rank == rank) {
                    return source;
                } else if (!source.isTransfer()) {
                    return transfers.computeIfAbsent(
                            (long) flow.id * Limits.RANKS + rank,
                            _ -> new Flow(nextId(), rank, flow.level + 1, -1, flow, null));
                }
            }
        }

        private int nextId() {
            if (made == Limits.CELLS) {
                throw Limits.tooLarge();
            }
            return made++;
        }
    }
}
