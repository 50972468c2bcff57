package io.jccl.internal.comm;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.channel.Form;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.reduce.Operator;
import org.jspecify.annotations.Nullable;

/** The short forms, in terms of the calls on spans. */
abstract class ShortForms implements Communicator {
    private final ByteCalls bytes;

    ShortForms(Member member) {
        bytes = new ByteCalls(member, member.blocking(Form.BYTES), member.blocking(Form.SEQUEL));
    }

    @Override
    public final long allReduce(long value, ReduceOp op) {
        if (ReduceOp.AVG.equals(op)) {
            throw new IllegalArgumentException("the average of longs would be cut to a whole number; pass a double");
        }
        long[] data = {value};
        allReduce(Span.of(data), op);
        return data[0];
    }

    @Override
    public final double allReduce(double value, ReduceOp op) {
        double[] data = {value};
        allReduce(Span.of(data), op);
        return data[0];
    }

    @Override
    public final boolean allReduce(boolean value, ReduceOp op) {
        if (!(op instanceof Operator operator && operator.isBitwise())) {
            throw new IllegalArgumentException(op + " does not apply to booleans; use AND, OR or XOR");
        }
        byte[] data = {(byte) (value ? 1 : 0)};
        allReduce(Span.of(data), op);
        return data[0] != 0;
    }

    @Override
    public final long[] allGather(long value) {
        long[] all = new long[size()];
        allGather(Span.of(new long[] {value}), Span.of(all));
        return all;
    }

    @Override
    public final long[] allToAll(long[] values) {
        if (Arguments.present(values, "values").length != size()) {
            throw new IllegalArgumentException(
                    "there are " + values.length + " values; give one for each of the " + size() + " ranks");
        }
        long[] received = new long[size()];
        allToAll(Span.of(values), Span.of(received));
        return received;
    }

    @Override
    public final byte[] broadcastBytes(byte @Nullable [] data, int root) {
        return bytes.broadcast(data, root);
    }

    @Override
    public final byte[][] allGatherBytes(byte[] data) {
        return bytes.allGather(data);
    }

    @Override
    public final byte @Nullable [][] gatherBytes(byte[] data, int root) {
        return bytes.gather(data, root);
    }

    @Override
    public final byte[][] allToAllBytes(byte[][] data) {
        return bytes.allToAll(data);
    }
}
