package io.jccl.internal.bench;

import com.fasterxml.jackson.annotation.JsonValue;
import io.jccl.api.Communicator;
import io.jccl.api.Span;
import io.jccl.internal.bench.TimedCollective.Call;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.plan.parse.Refusal;
import io.jccl.internal.reduce.Operator;
import java.nio.file.Path;
import java.util.Comparator;

/** The plan that {@code --plan} names, in the benchmark's terms. */
final class TimedPlan {
    private final ProvedPlan plan;
    final TimedCollective collective;

    TimedPlan(Path file) {
        plan = ProvedPlan.load(file);
        collective = switch (plan.goal()) {
            case ALL_REDUCE -> TimedCollective.ALL_REDUCE;
            case ALL_GATHER -> TimedCollective.ALL_GATHER;
            case REDUCE_SCATTER -> TimedCollective.REDUCE_SCATTER;
            case ALL_TO_ALL -> TimedCollective.ALL_TO_ALL;
            case BROADCAST -> TimedCollective.BROADCAST;
            case SEND_RECV -> TimedCollective.SEND_RECV;
            case NONE ->
                throw new UsageException(plan + " is a '" + Refusal.printable(plan.collective())
                        + "' fragment, with no result to check; --plan needs a collective");
        };
    }

    @JsonValue
    String name() {
        return plan.name();
    }

    boolean allows(boolean inPlace) {
        return plan.allows(inPlace);
    }

    BenchOp op() {
        if (!collective.shape.reduces()) {
            return BenchOp.NONE;
        }
        try {
            Operator operator = plan.operator();
            return operator.equals(Operator.MIN)
                    ? BenchOp.MIN
                    : operator.equals(Operator.MAX) ? BenchOp.MAX : BenchOp.SUM;
        } catch (IllegalArgumentException mixed) {
            throw new UsageException(String.valueOf(mixed.getMessage()));
        }
    }

    int root() {
        return collective.shape.rooted() ? plan.origin() : 0;
    }

    /** How many ranks ahead a sendrecv's data goes. */
    int distance() {
        return collective == TimedCollective.SEND_RECV ? plan.origin() : 1;
    }

    void requireRanks(int ranks) {
        if (ranks != plan.ranks()) {
            throw new UsageException(plan + " is for " + plan.ranks() + " ranks, not " + ranks
                    + "; try: jccl bench -np " + plan.ranks() + " -- --plan FILE");
        }
    }

    /** The row at the nearest size that the plan takes. */
    BenchCase fit(BenchCase row) {
        long count = plan.nearestCounts(row.wholeCount(), row.type().dataType).stream()
                .min(Comparator.comparingLong(taken -> Math.abs(taken - row.wholeCount())))
                .orElseThrow(() -> new UsageException(plan + " takes no size of -d " + row.type()));
        return new BenchCase(collective, row.type(), row.op(), row.root(), row.ranks(), count);
    }

    Runnable blocking(Communicator world, Operands operands) {
        Span send = input(operands);
        Span recv = operands.recv();
        return () -> world.execute(plan, send, recv);
    }

    Call deferred(Operands operands) {
        Span send = input(operands);
        Span recv = operands.recv();
        return operations -> operations.execute(plan, send, recv);
    }

    /** An in-place broadcast has one buffer on every rank, not only on the root. */
    private Span input(Operands operands) {
        return collective == TimedCollective.BROADCAST && plan.inPlace() ? operands.data() : operands.send();
    }

    @Override
    public String toString() {
        return plan.toString();
    }
}
