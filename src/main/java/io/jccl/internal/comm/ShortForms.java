package io.jccl.internal.comm;

import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.reduce.Operator;

/** The calls on single values, in terms of those on spans. */
record ShortForms(Blocking calls, int ranks) {
    long allReduce(long value, ReduceOp op) {
        if (ReduceOp.AVG.equals(op)) {
            throw new IllegalArgumentException("the average of longs would be cut to a whole number; pass a double");
        }
        long[] data = {value};
        calls.allReduce(Span.of(data), op);
        return data[0];
    }

    double allReduce(double value, ReduceOp op) {
        double[] data = {value};
        calls.allReduce(Span.of(data), op);
        return data[0];
    }

    boolean allReduce(boolean value, ReduceOp op) {
        if (!(op instanceof Operator.Source source && source.operator().isBitwise())) {
            throw new IllegalArgumentException(op + " does not apply to booleans; use AND, OR or XOR");
        }
        byte[] data = {(byte) (value ? 1 : 0)};
        calls.allReduce(Span.of(data), op);
        return data[0] != 0;
    }

    long[] allGather(long value) {
        long[] all = new long[ranks];
        calls.allGather(Span.of(new long[] {value}), Span.of(all));
        return all;
    }

    long[] allToAll(long[] values) {
        if (Arguments.present(values, "values").length != ranks) {
            throw new IllegalArgumentException(
                    "there are " + values.length + " values; give one for each of the " + ranks + " ranks");
        }
        long[] received = new long[ranks];
        calls.allToAll(Span.of(values), Span.of(received));
        return received;
    }
}
