package io.jccl.internal.bench;

import io.jccl.api.ReduceOp;
import java.util.EnumSet;
import java.util.List;

/** The built-in reductions, with the serial arithmetic that checks them. */
public enum BenchOp {
    /** Of a collective that only moves data. */
    NONE,
    SUM,
    PROD,
    MIN,
    MAX,
    AVG,
    AND,
    OR,
    XOR;

    static final List<BenchOp> REDUCTIONS = List.copyOf(EnumSet.range(SUM, XOR));

    boolean accepts(ElementType type) {
        return compareTo(AND) < 0 || !type.isFloating();
    }

    ReduceOp reduceOp() {
        return switch (this) {
            case NONE, SUM -> ReduceOp.SUM;
            case PROD -> ReduceOp.PROD;
            case MIN -> ReduceOp.MIN;
            case MAX -> ReduceOp.MAX;
            case AVG -> ReduceOp.AVG;
            case AND -> ReduceOp.AND;
            case OR -> ReduceOp.OR;
            case XOR -> ReduceOp.XOR;
        };
    }

    long combine(ElementType type, long left, long right) {
        boolean leftIsLess = (type.isUnsigned() ? Long.compareUnsigned(left, right) : Long.compare(left, right)) < 0;
        return switch (this) {
            case NONE -> throw new IllegalStateException("nothing to combine");
            case SUM, AVG -> left + right;
            case PROD -> left * right;
            case MIN -> leftIsLess ? left : right;
            case MAX -> leftIsLess ? right : left;
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
        };
    }

    @Override
    public String toString() {
        return Choices.spell(this);
    }
}
