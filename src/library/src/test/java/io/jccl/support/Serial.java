package io.jccl.support;

import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;

/** The serial reference: reductions worked out one element at a time, sharing no code with the library. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
public final class Serial {
    public static final List<ReduceOp> OPS = List.of(
            ReduceOp.SUM,
            ReduceOp.PROD,
            ReduceOp.MIN,
            ReduceOp.MAX,
            ReduceOp.AVG,
            ReduceOp.AND,
            ReduceOp.OR,
            ReduceOp.XOR);

    /** Composes maps x → ax + b, held as records (a, b) of ints. It is associative, and does not commute. */
    public static final ReduceOp COMPOSE = ReduceOp.of(DataType.INT32, 2, (left, right) -> {
        for (long i = 0; i < left.byteSize() / Integer.BYTES; i += 2) {
            int a = right.getAtIndex(ValueLayout.JAVA_INT, i);
            int b = right.getAtIndex(ValueLayout.JAVA_INT, i + 1);
            left.setAtIndex(ValueLayout.JAVA_INT, i, a * left.getAtIndex(ValueLayout.JAVA_INT, i));
            left.setAtIndex(ValueLayout.JAVA_INT, i + 1, a * left.getAtIndex(ValueLayout.JAVA_INT, i + 1) + b);
        }
    });

    private Serial() {}

    public static boolean isFloating(DataType type) {
        return type.name().contains("FLOAT");
    }

    public static List<ReduceOp> opsFor(DataType type) {
        return isFloating(type) ? OPS.subList(0, 5) : OPS;
    }

    /** Any bits for integers. Floats are small powers of two, whose sums and products are exact in any order. */
    public static byte[] data(DataType type, int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        ByteBuffer bytes = buffer(new byte[count * type.byteSize()]);
        if (!isFloating(type)) {
            random.nextBytes(bytes.array());
        }
        for (int i = 0; isFloating(type) && i < count; i++) {
            putReal(bytes, type, (random.nextBoolean() ? 1 : -1) * Math.scalb(1.0, random.nextInt(-1, 3)));
        }
        return bytes.array();
    }

    /** Reduces the inputs, which have equal lengths, in the order given. */
    public static byte[] reduce(DataType type, ReduceOp op, List<byte[]> inputs) {
        List<ByteBuffer> operands = inputs.stream().map(Serial::buffer).toList();
        ByteBuffer result = buffer(new byte[inputs.getFirst().length]);
        while (result.hasRemaining()) {
            if (op.equals(COMPOSE)) {
                compose(operands, result);
            } else if (isFloating(type)) {
                putReal(result, type, reduceReals(type, op, operands));
            } else {
                long value =
                        op.equals(ReduceOp.AVG) ? meanOfIntegers(type, operands) : reduceIntegers(type, op, operands);
                result.put(buffer(new byte[Long.BYTES]).putLong(value).array(), 0, type.byteSize());
            }
        }
        return result.array();
    }

    private static void compose(List<ByteBuffer> operands, ByteBuffer result) {
        int a = 1;
        int b = 0;
        for (ByteBuffer operand : operands) {
            int factor = operand.getInt();
            a *= factor;
            b = factor * b + operand.getInt();
        }
        result.putInt(a).putInt(b);
    }

    private static double reduceReals(DataType type, ReduceOp op, List<ByteBuffer> operands) {
        double result = getReal(operands.getFirst(), type);
        for (ByteBuffer operand : operands.subList(1, operands.size())) {
            double next = getReal(operand, type);
            result = switch (op.toString()) {
                case "PROD" -> result * next;
                case "MIN" -> Math.min(result, next);
                case "MAX" -> Math.max(result, next);
                default -> result + next;
            };
            result = type == DataType.FLOAT64 ? result : (float) result;
        }
        return op.equals(ReduceOp.AVG) ? result / operands.size() : result;
    }

    private static long reduceIntegers(DataType type, ReduceOp op, List<ByteBuffer> operands) {
        boolean unsigned = type.name().startsWith("U");
        long result = getInteger(operands.getFirst(), type);
        for (ByteBuffer operand : operands.subList(1, operands.size())) {
            long next = getInteger(operand, type);
            boolean less = (unsigned ? Long.compareUnsigned(next, result) : Long.compare(next, result)) < 0;
            result = wrap(
                    type,
                    switch (op.toString()) {
                        case "PROD" -> result * next;
                        case "MIN" -> less ? next : result;
                        case "MAX" -> less ? result : next;
                        case "AND" -> result & next;
                        case "OR" -> result | next;
                        case "XOR" -> result ^ next;
                        default -> result + next;
                    });
        }
        return result;
    }

    private static long meanOfIntegers(DataType type, List<ByteBuffer> operands) {
        BigInteger sum = BigInteger.ZERO;
        for (ByteBuffer operand : operands) {
            long next = getInteger(operand, type);
            sum = sum.add(
                    type == DataType.UINT64 ? new BigInteger(Long.toUnsignedString(next)) : BigInteger.valueOf(next));
        }
        return sum.divide(BigInteger.valueOf(operands.size())).longValue();
    }

    private static long getInteger(ByteBuffer bytes, DataType type) {
        return wrap(
                type,
                switch (type.byteSize()) {
                    case 1 -> bytes.get();
                    case 2 -> bytes.getShort();
                    case 4 -> bytes.getInt();
                    default -> bytes.getLong();
                });
    }

    private static long wrap(DataType type, long value) {
        int spare = Long.SIZE - Byte.SIZE * type.byteSize();
        return type.name().startsWith("U") ? value << spare >>> spare : value << spare >> spare;
    }

    private static double getReal(ByteBuffer bytes, DataType type) {
        return switch (type) {
            case FLOAT16 -> Float.float16ToFloat(bytes.getShort());
            case BFLOAT16 -> Float.intBitsToFloat(bytes.getShort() << 16);
            case FLOAT32 -> bytes.getFloat();
            default -> bytes.getDouble();
        };
    }

    private static void putReal(ByteBuffer bytes, DataType type, double real) {
        double value = Double.isNaN(real) ? Double.NaN : real;
        switch (type) {
            case FLOAT16 -> bytes.putShort(Float.floatToFloat16((float) value));
            case BFLOAT16 -> bytes.putShort(toBrainFloat((float) value));
            case FLOAT32 -> bytes.putInt(Float.floatToIntBits((float) value));
            default -> bytes.putLong(Double.doubleToLongBits(value));
        }
    }

    public static short toBrainFloat(float value) {
        double unit = Math.scalb(1.0, Math.max(Math.getExponent(value), Float.MIN_EXPONENT) - 7);
        return (short) (Float.floatToIntBits((float) (Math.rint(value / unit) * unit)) >> 16);
    }

    private static ByteBuffer buffer(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
