package io.jccl.internal.bench;

import io.jccl.api.DataType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** jccl's types under nccl-tests' names, with scalar stores that owe nothing to the library under test. */
public enum ElementType {
    INT8(DataType.INT8, 7),
    UINT8(DataType.UINT8, 8),
    INT16(DataType.INT16, 15),
    UINT16(DataType.UINT16, 16),
    INT32(DataType.INT32, 31),
    UINT32(DataType.UINT32, 32),
    INT64(DataType.INT64, 63),
    UINT64(DataType.UINT64, 64),
    HALF(DataType.FLOAT16, 11),
    BFLOAT16(DataType.BFLOAT16, 8),
    FLOAT(DataType.FLOAT32, 24),
    DOUBLE(DataType.FLOAT64, 53);

    public final DataType dataType;

    /** Every whole number of this many bits, sign aside, is exact in the type. */
    final int exactBits;

    ElementType(DataType dataType, int exactBits) {
        this.dataType = dataType;
        this.exactBits = exactBits;
    }

    public int byteSize() {
        return dataType.byteSize();
    }

    boolean isFloating() {
        return compareTo(HALF) >= 0;
    }

    boolean isUnsigned() {
        return exactBits == Byte.SIZE * byteSize();
    }

    /** Stores {@code value / divisor}: toward zero for an integer, else rounded to nearest even. */
    void store(MemorySegment memory, int index, long value, int divisor) {
        double quotient = (double) value / divisor;
        long bits = switch (this) {
            case HALF -> Float.floatToFloat16((float) quotient);
            case BFLOAT16 -> bfloat16Bits((float) quotient);
            case FLOAT -> Float.floatToRawIntBits((float) quotient);
            case DOUBLE -> Double.doubleToRawLongBits(quotient);
            default -> value / divisor;
        };
        switch (byteSize()) {
            case 1 -> memory.setAtIndex(ValueLayout.JAVA_BYTE, index, (byte) bits);
            case 2 -> memory.setAtIndex(ValueLayout.JAVA_SHORT, index, (short) bits);
            case 4 -> memory.setAtIndex(ValueLayout.JAVA_INT, index, (int) bits);
            default -> memory.setAtIndex(ValueLayout.JAVA_LONG, index, bits);
        }
    }

    private static int bfloat16Bits(float finite) {
        int bits = Float.floatToRawIntBits(finite);
        return (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
    }

    @Override
    public String toString() {
        return Choices.spell(this);
    }
}
