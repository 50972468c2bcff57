package io.jccl.internal.reduce;

import io.jccl.internal.memory.RawMemory;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;

/** The reference kernel. {@link Kernels} copies this class for each type and operation, and the JIT folds the tests. */
final class ScalarLoop implements Kernel {
    private static final Kernels.Spec SPEC = Kernels.specOf(MethodHandles.lookup());
    private static final Operator.Kind KIND = SPEC.kind();
    private static final int BYTES = SPEC.type().byteSize();
    private static final boolean FLOATING = Types.isFloating(SPEC.type());
    private static final boolean UNSIGNED = Types.isUnsigned(SPEC.type());

    @Override
    public long combine(long left, long right, long target, long bytes) {
        for (long at = 0; at < bytes; at += BYTES) {
            long a = load(left + at);
            long b = load(right + at);
            store(target + at, FLOATING ? toBits(ofReals(toReal(a), toReal(b))) : ofIntegers(a, b));
        }
        return bytes;
    }

    @Override
    public long divide(long address, long bytes, int divisor) {
        for (long at = address; at < address + bytes; at += BYTES) {
            long sum = load(at);
            if (FLOATING) {
                store(at, toBits(toReal(sum) / divisor));
            } else {
                store(at, UNSIGNED ? Long.divideUnsigned(widened(sum), divisor) : sum / divisor);
            }
        }
        return bytes;
    }

    @SuppressWarnings("IfChainToSwitch") // The JIT folds these tests, but not a switch on an enum.
    private static long ofIntegers(long a, long b) {
        if (KIND == Operator.Kind.MIN || KIND == Operator.Kind.MAX) {
            // Sign extension keeps unsigned order, so narrow values compare as they are.
            long flip = UNSIGNED ? Long.MIN_VALUE : 0;
            return flip ^ (KIND == Operator.Kind.MIN ? Math.min(a ^ flip, b ^ flip) : Math.max(a ^ flip, b ^ flip));
        } else if (KIND == Operator.Kind.PROD) {
            return a * b;
        } else if (KIND == Operator.Kind.AND) {
            return a & b;
        } else if (KIND == Operator.Kind.OR) {
            return a | b;
        }
        return KIND == Operator.Kind.XOR ? a ^ b : a + b;
    }

    // A double has over twice a float's digits, so one operation rounded twice gives the float result exactly.
    private static double ofReals(double a, double b) {
        if (KIND == Operator.Kind.MIN) {
            return Math.min(a, b);
        } else if (KIND == Operator.Kind.MAX) {
            return Math.max(a, b);
        }
        return KIND == Operator.Kind.PROD ? a * b : a + b;
    }

    private static double toReal(long bits) {
        if (BYTES == Short.BYTES) {
            return Halves.toFloat(SPEC.type(), (short) bits);
        }
        return BYTES == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    // These give the one canonical NaN. Which payload the hardware keeps depends on how the JIT ordered the operands.
    private static long toBits(double real) {
        if (BYTES == Short.BYTES) {
            return Halves.toHalf(SPEC.type(), Double.isNaN(real) ? Float.NaN : (float) real);
        }
        return BYTES == Float.BYTES ? Float.floatToIntBits((float) real) : Double.doubleToLongBits(real);
    }

    private static long widened(long unsigned) {
        return unsigned & (-1L >>> (Long.SIZE - Byte.SIZE * BYTES));
    }

    private static long load(long address) {
        if (BYTES == Long.BYTES) {
            return RawMemory.getLong(address);
        } else if (BYTES == Integer.BYTES) {
            return RawMemory.getInt(address);
        }
        return BYTES == Short.BYTES ? RawMemory.getShort(address) : RawMemory.ALL.get(ValueLayout.JAVA_BYTE, address);
    }

    private static void store(long address, long value) {
        if (BYTES == Long.BYTES) {
            RawMemory.putLong(address, value);
        } else if (BYTES == Integer.BYTES) {
            RawMemory.putInt(address, (int) value);
        } else if (BYTES == Short.BYTES) {
            RawMemory.putShort(address, (short) value);
        } else {
            RawMemory.ALL.set(ValueLayout.JAVA_BYTE, address, (byte) value);
        }
    }
}
