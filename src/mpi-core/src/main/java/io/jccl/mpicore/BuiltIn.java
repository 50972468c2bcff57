package io.jccl.mpicore;

import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** MPI's predefined ops. jccl has kernels for some, and the rest are combiners. */
public enum BuiltIn {
    MAX,
    MIN,
    SUM,
    PROD,
    LAND,
    BAND,
    LOR,
    BOR,
    LXOR,
    BXOR,
    MINLOC,
    MAXLOC,
    REPLACE,
    NO_OP;

    /** jccl's own op; null if it has none for this predefined type. Throws if MPI has none either. */
    @Nullable
    ReduceOp kernel(Basic basic) {
        boolean integer = basic.family == Basic.Family.INTEGER;
        boolean real = integer || basic.family == Basic.Family.FLOATING;
        boolean applies = switch (this) {
            case SUM, PROD -> real || basic.family == Basic.Family.COMPLEX;
            case MIN, MAX -> real;
            case LAND, LOR, LXOR, BAND, BOR, BXOR -> integer;
            case MINLOC, MAXLOC -> basic.family == Basic.Family.PAIR;
            case REPLACE, NO_OP -> false;
        };
        if (!applies) {
            throw new Fault(
                    ErrorClass.OP,
                    "MPI." + this
                            + " does not apply to this datatype; use a predefined type that it takes, or an op of your own");
        }
        // A boolean is 0 or 1, on which the logical ops are the bitwise ones.
        boolean bits = basic == Basic.BOOLEAN;
        return switch (this) {
            case MAX -> ReduceOp.MAX;
            case MIN -> ReduceOp.MIN;
            case SUM -> ReduceOp.SUM;
            case PROD -> real ? ReduceOp.PROD : null;
            case BAND, LAND -> bits || this == BAND ? ReduceOp.AND : null;
            case BOR, LOR -> bits || this == BOR ? ReduceOp.OR : null;
            case BXOR, LXOR -> bits || this == BXOR ? ReduceOp.XOR : null;
            default -> null;
        };
    }

    /** Stores {@code left ∘ right} in {@code left}. Both hold elements of the type with no gaps. */
    void combine(Basic basic, MemorySegment left, MemorySegment right) {
        DataType value = basic.value;
        boolean floating = isFloating(value);
        int size = value.byteSize();
        boolean complexProduct = this == PROD && basic.family == Basic.Family.COMPLEX;
        long step = complexProduct || this == MINLOC || this == MAXLOC ? basic.map.bytes : size;
        for (long at = 0; at < left.byteSize(); at += step) {
            if (this == MINLOC || this == MAXLOC) {
                boolean rightWins = this == MINLOC ? isLess(value, right, left, at) : isLess(value, left, right, at);
                if (rightWins || (isEqual(value, left, right, at) && isLess(basic.index, right, left, at + size))) {
                    MemorySegment.copy(right, at, left, at, step);
                }
            } else if (complexProduct) {
                double a = real(value, left, at);
                double b = real(value, left, at + size);
                putReal(value, left, at, a * real(value, right, at) - b * real(value, right, at + size));
                putReal(value, left, at + size, a * real(value, right, at + size) + b * real(value, right, at));
            } else if (floating) {
                putReal(value, left, at, ofReals(real(value, left, at), real(value, right, at)));
            } else {
                putInteger(value, left, at, ofIntegers(integer(value, left, at), integer(value, right, at)));
            }
        }
    }

    private double ofReals(double a, double b) {
        return this == SUM ? a + b : this == PROD ? a * b : this == MIN ? Math.min(a, b) : Math.max(a, b);
    }

    private long ofIntegers(long a, long b) {
        return switch (this) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            case LAND -> a != 0 && b != 0 ? 1 : 0;
            case LOR -> a != 0 || b != 0 ? 1 : 0;
            default -> (a != 0) != (b != 0) ? 1 : 0;
        };
    }

    private static boolean isFloating(DataType type) {
        return type == DataType.FLOAT32 || type == DataType.FLOAT64;
    }

    private static boolean isLess(DataType type, MemorySegment a, MemorySegment b, long at) {
        return isFloating(type) ? real(type, a, at) < real(type, b, at) : integer(type, a, at) < integer(type, b, at);
    }

    private static boolean isEqual(DataType type, MemorySegment a, MemorySegment b, long at) {
        return isFloating(type) ? real(type, a, at) == real(type, b, at) : integer(type, a, at) == integer(type, b, at);
    }

    private static double real(DataType type, MemorySegment memory, long at) {
        return type == DataType.FLOAT32
                ? memory.get(ValueLayout.JAVA_FLOAT_UNALIGNED, at)
                : memory.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, at);
    }

    private static void putReal(DataType type, MemorySegment memory, long at, double value) {
        if (type == DataType.FLOAT32) {
            memory.set(ValueLayout.JAVA_FLOAT_UNALIGNED, at, (float) value);
        } else {
            memory.set(ValueLayout.JAVA_DOUBLE_UNALIGNED, at, value);
        }
    }

    private static long integer(DataType type, MemorySegment memory, long at) {
        return switch (type) {
            case UINT8 -> Byte.toUnsignedLong(memory.get(ValueLayout.JAVA_BYTE, at));
            case INT8 -> memory.get(ValueLayout.JAVA_BYTE, at);
            case UINT16 -> memory.get(ValueLayout.JAVA_CHAR_UNALIGNED, at);
            case INT16 -> memory.get(ValueLayout.JAVA_SHORT_UNALIGNED, at);
            case INT32 -> memory.get(ValueLayout.JAVA_INT_UNALIGNED, at);
            default -> memory.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
        };
    }

    private static void putInteger(DataType type, MemorySegment memory, long at, long value) {
        switch (type.byteSize()) {
            case Byte.BYTES -> memory.set(ValueLayout.JAVA_BYTE, at, (byte) value);
            case Short.BYTES -> memory.set(ValueLayout.JAVA_SHORT_UNALIGNED, at, (short) value);
            case Integer.BYTES -> memory.set(ValueLayout.JAVA_INT_UNALIGNED, at, (int) value);
            default -> memory.set(ValueLayout.JAVA_LONG_UNALIGNED, at, value);
        }
    }
}
