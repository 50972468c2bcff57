package io.jccl.internal.comm;

import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.reduce.Operator;

/** The calls on single values. */
record ShortForms(Blocking calls, int ranks) {
    long allReduce(long value, ReduceOp op) {
        if (ReduceOp.AVG.equals(op)) {
            throw new IllegalArgumentException("the average of longs would be cut to a whole number; pass a double");
        }
        return calls.allReduce(value, DataType.INT64, op);
    }

    double allReduce(double value, ReduceOp op) {
        return Double.longBitsToDouble(calls.allReduce(Double.doubleToRawLongBits(value), DataType.FLOAT64, op));
    }

    boolean allReduce(boolean value, ReduceOp op) {
        if (!(op instanceof Operator.Source source && source.operator().isBitwise())) {
            throw new IllegalArgumentException(op + " does not apply to booleans; use AND, OR or XOR");
        }
        return calls.allReduce(value ? 1 : 0, DataType.INT8, op) != 0;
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
