package io.jccl.internal.reduce;

import io.jccl.api.Combiner;
import io.jccl.api.DataType;
import org.jspecify.annotations.Nullable;

/** What a reduction does: a built-in operation or a user's {@link Combiner}. */
public final class Operator {
    /** A {@code ReduceOp} that the library made. */
    public abstract static class Source {
        private final Operator operator;

        protected Source(Operator operator) {
            this.operator = operator;
        }

        public final Operator operator() {
            return operator;
        }
    }
    /** The library stages several whole records at once, so this limit bounds its memory. */
    public static final int MAX_RECORD_BYTES = 16 << 20;

    /** What an operator does. The ordinal travels in call headers. */
    public enum Kind {
        SUM,
        PROD,
        MIN,
        MAX,
        AVG,
        AND,
        OR,
        XOR,
        CUSTOM,
        CUSTOM_COMMUTATIVE
    }

    /** The body of a user's operator, and the records that it works on. */
    record Custom(DataType type, int recordLength, Combiner combiner) {}

    public static final Operator SUM = new Operator(Kind.SUM, null);
    public static final Operator PROD = new Operator(Kind.PROD, null);
    public static final Operator MIN = new Operator(Kind.MIN, null);
    public static final Operator MAX = new Operator(Kind.MAX, null);
    public static final Operator AVG = new Operator(Kind.AVG, null);
    public static final Operator AND = new Operator(Kind.AND, null);
    public static final Operator OR = new Operator(Kind.OR, null);
    public static final Operator XOR = new Operator(Kind.XOR, null);

    private final Kind kind;
    private final @Nullable Custom custom;

    private final @Nullable DataType wire;

    private Operator(Kind kind, @Nullable Custom custom) {
        this(kind, custom, null);
    }

    private Operator(Kind kind, @Nullable Custom custom, @Nullable DataType wire) {
        this.wire = wire;
        this.kind = kind;
        this.custom = custom;
    }

    public static Operator custom(@Nullable DataType type, int recordLength, @Nullable Combiner combiner) {
        if (type == null || combiner == null) {
            throw new IllegalArgumentException("ReduceOp.of needs a type and a combiner, not null");
        }
        int longest = MAX_RECORD_BYTES / type.byteSize();
        if (recordLength < 1 || recordLength > longest) {
            throw new IllegalArgumentException("a record of " + recordLength + " " + type
                    + " elements is out of range; give 1 to " + longest + " (16 MiB)");
        }
        return new Operator(Kind.CUSTOM, new Custom(type, recordLength, combiner));
    }

    /** Returns {@code op} as an operator, refusing one that does not apply to {@code type}. */
    public static Operator forType(@Nullable Object op, DataType type) {
        if (!(op instanceof Source source)) {
            throw new IllegalArgumentException("the op is " + op + "; use one of ReduceOp's constants, or ReduceOp.of");
        }
        Operator operator = source.operator();
        if (operator.custom != null && operator.custom.type() != type) {
            throw new IllegalArgumentException("the op was made for " + operator.custom.type() + " but the span holds "
                    + type + "; use Span.as, or make the op for " + type);
        }
        if (operator.wire != null && type != DataType.FLOAT32) {
            throw new IllegalArgumentException(
                    "the op " + op + " is for FLOAT32, but the span holds " + type + "; leave out via");
        }
        if (operator.isBitwise() && Types.isFloating(type)) {
            throw new IllegalArgumentException(
                    op + " is for integers, not " + type + "; to combine the bits, view them with Span.as");
        }
        return operator;
    }

    /** Only for a user's operator. */
    public Operator asCommutative() {
        return new Operator(Kind.CUSTOM_COMMUTATIVE, custom);
    }

    public Operator via(@Nullable DataType half) {
        if (kind != Kind.SUM && kind != Kind.AVG) {
            throw new IllegalArgumentException("via is for SUM and AVG, not " + this);
        } else if (half == null || !Types.isHalf(half)) {
            throw new IllegalArgumentException("the wire type is " + half + "; give BFLOAT16 or FLOAT16");
        }
        return new Operator(kind, null, half);
    }

    /** The type that floats travel and are summed as; null if that is their own. */
    public @Nullable DataType wire() {
        return wire;
    }

    public Kind kind() {
        return kind;
    }

    public boolean isCustom() {
        return custom != null;
    }

    public boolean isBitwise() {
        return kind == Kind.AND || kind == Kind.OR || kind == Kind.XOR;
    }

    public int recordLength() {
        return custom == null ? 1 : custom.recordLength();
    }

    /** Whether every order and grouping of the ranks gives the same bits. */
    public boolean isExact(DataType type) {
        return custom == null && (kind == Kind.MIN || kind == Kind.MAX || !Types.isFloating(type));
    }

    @Nullable
    Custom body() {
        return custom;
    }

    @Override
    public String toString() {
        return describe(kind, recordLength()) + (wire == null ? "" : " via " + wire);
    }

    public static String describe(Kind kind, int recordLength) {
        return switch (kind) {
            case CUSTOM -> "a custom op on records of " + recordLength;
            case CUSTOM_COMMUTATIVE -> "a commutative custom op on records of " + recordLength;
            default -> kind.name();
        };
    }
}
