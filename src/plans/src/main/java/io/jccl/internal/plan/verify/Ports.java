package io.jccl.internal.plan.verify;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.plan.parse.Limits;
import io.jccl.internal.plan.parse.PlanOp.Counter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The queues of the port channels. An op that a thread block queues runs later, on a strand of its own, after every op
 * that is certain to have been queued before it.
 */
final class Ports {
    private record Entry(Moment queued, Moment done) {}

    private final Map<Counter, Map<Strand, Strand>> queueOfBlock = new HashMap<>();
    private final Map<Counter, List<Entry>> entries = new HashMap<>();
    private final Supplier<Strand> newStrand;
    private final Limits limits;

    Ports(Supplier<Strand> newStrand, Limits limits) {
        this.newStrand = newStrand;
        this.limits = limits;
    }

    void enqueue(Counter port, Strand block, Consumer<Moment> work) {
        Strand queue =
                queueOfBlock.computeIfAbsent(port, _ -> new HashMap<>()).computeIfAbsent(block, _ -> newStrand.get());
        Moment queued = block.advance();
        queue.follow(queued);
        followQueued(port, queued, queue);
        Moment done = queue.advance();
        work.accept(done);
        requireNonNull(entries.get(port)).add(new Entry(queued, done));
    }

    void flush(Counter port, Strand block) {
        followQueued(port, block.advance(), block);
    }

    /** A call returns only once its rank's queues are empty. */
    void drain(int rank, Strand caller) {
        limits.spend(queueOfBlock.size());
        queueOfBlock.forEach((port, queues) -> {
            if (port.from() == rank) {
                queues.values().forEach(queue -> caller.follow(queue.now()));
            }
        });
    }

    private void followQueued(Counter port, Moment now, Strand follower) {
        List<Entry> earlier = entries.computeIfAbsent(port, _ -> new ArrayList<>());
        limits.spend(earlier.size());
        for (Entry entry : earlier.reversed()) {
            if (now.follows(entry.queued())) {
                follower.follow(entry.done());
            }
        }
    }
}
