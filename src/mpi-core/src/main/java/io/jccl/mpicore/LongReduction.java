package io.jccl.mpicore;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Blocks;
import io.jccl.api.Combiner;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reductions by a user's op of messages that are too long for one of jccl's records. Whole messages are sent, along a binomial
 * tree or by recursive doubling, and combined in rank order. A rank needs room for two of them.
 */
record LongReduction(Communicator own, Combiner combiner) {
    /** Runs one on a duplicate of the call's communicator. Ranks that disagree on the description get a mismatch. */
    static void run(Translation call, String description, Combiner combiner, Consumer<LongReduction> body) {
        Communicator original = call.comm.communicator().named(description);
        if (call.waits) {
            runAndClose(original.duplicate(), combiner, body);
        } else {
            Request agreement = original.async().barrier();
            Background.track(call, call.comm.background.onDuplicate(original, own -> runAndClose(own, combiner, body)));
            call.second = call.first;
            call.first = agreement;
        }
    }

    private static boolean runAndClose(Communicator own, Combiner combiner, Consumer<LongReduction> body) {
        try (own) {
            body.accept(new LongReduction(own, combiner));
            // A rank that has only sent must not return success if the op throws on another.
            own.barrier();
        }
        return true;
    }

    /** {@code recv} counts only on the root. */
    void reduce(Span send, @Nullable Span recv, int root) {
        int rank = own.rank();
        try (Arena arena = Arena.ofConfined()) {
            Span sum = allocateLike(send, arena);
            send.copyTo(sum);
            Span higher = null;
            int distance = 1;
            for (; (rank & distance) == 0 && distance < own.size(); distance *= 2) {
                if (rank + distance < own.size()) {
                    higher = higher == null ? allocateLike(send, arena) : higher;
                    own.sendRecv(higher.slice(0, 0), Communicator.NO_RANK, higher, rank + distance, 0);
                    combine(sum, higher);
                }
            }
            if (rank != 0) {
                own.send(sum, rank - distance, 0);
            }
            own.sendRecv(
                    sum,
                    rank == 0 ? root : Communicator.NO_RANK,
                    rank == root ? requireNonNull(recv) : sum.slice(0, 0),
                    rank == root ? 0 : Communicator.NO_RANK,
                    0);
        }
    }

    void allReduce(Span send, Span recv) {
        reduce(send, recv, 0);
        own.broadcast(recv, 0);
    }

    void reduceScatter(Span send, Blocks blocks, Span recv) {
        for (int root = 0; root < own.size(); root++) {
            if (blocks.count(root) > 0) {
                reduce(send.block(blocks, root), recv, root);
            }
        }
    }

    void scan(Span send, Span recv, boolean inclusive) {
        try (Arena arena = Arena.ofConfined()) {
            Span sum = allocateLike(send, arena);
            Span lower = allocateLike(send, arena);
            send.copyTo(sum);
            for (int distance = 1; distance < own.size(); distance *= 2) {
                shift(sum, lower, distance);
                if (own.rank() >= distance) {
                    combine(lower, sum);
                    lower.copyTo(sum);
                }
            }
            shift(sum, recv, inclusive ? 0 : 1);
        }
    }

    private void shift(Span send, Span recv, int distance) {
        int to = own.rank() + distance;
        int from = own.rank() - distance;
        own.sendRecv(
                send, to < own.size() ? to : Communicator.NO_RANK, recv, from >= 0 ? from : Communicator.NO_RANK, 0);
    }

    private void combine(Span left, Span right) {
        try {
            combiner.combine(left.segment(), right.segment());
        } catch (RuntimeException thrown) {
            own.abort("its op threw " + thrown);
            throw new JcclException("the op threw " + thrown, thrown);
        }
    }

    private static Span allocateLike(Span span, Arena arena) {
        return Span.of(arena.allocate(Translation.bytesIn(span), Long.BYTES), span.type());
    }
}
