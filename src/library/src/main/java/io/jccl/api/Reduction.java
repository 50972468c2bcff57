package io.jccl.api;

import io.jccl.internal.reduce.Operator;

/** The one implementation of {@link ReduceOp}. It has no constants, so the order of class initialisation cannot matter. */
final class Reduction extends Operator.Source implements ReduceOp {
    Reduction(Operator operator) {
        super(operator);
    }

    @Override
    public ReduceOp asCommutative() {
        return operator().kind() == Operator.Kind.CUSTOM
                ? new Reduction(operator().asCommutative())
                : this;
    }

    @Override
    public String toString() {
        return operator().toString();
    }

    @Override
    public ReduceOp via(DataType wire) {
        return new Reduction(operator().via(wire));
    }
}
