package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import java.lang.foreign.MemorySegment;

/** Facts about element types that the public enum does not spell out. */
public final class Types {

    private Types() {}

    public static boolean isFloating(DataType type) {
        return type == DataType.FLOAT32 || type == DataType.FLOAT64 || isHalf(type);
    }

    public static boolean isHalf(DataType type) {
        return type == DataType.FLOAT16 || type == DataType.BFLOAT16;
    }

    /** The wider type in which 16-bit floats, and integers that are being averaged, are summed. */
    public static DataType wideType(DataType type) {
        return isHalf(type) ? DataType.FLOAT32 : DataType.INT64;
    }

    /** The size of one such element once it is widened. A 64-bit integer becomes two longs. */
    public static int wideBytes(DataType type) {
        return Math.max(wideType(type).byteSize(), 2 * type.byteSize());
    }

    static boolean isUnsigned(DataType type) {
        return type == DataType.UINT8 || type == DataType.UINT16 || type == DataType.UINT32 || type == DataType.UINT64;
    }

    static Class<?> arrayClass(DataType type) {
        return newArray(type, 0).heapBase().orElseThrow().getClass();
    }

    /** A segment over the kind of Java array that holds this type. */
    public static MemorySegment newArray(DataType type, int count) {
        return switch (type) {
            case INT8, UINT8 -> MemorySegment.ofArray(new byte[count]);
            case INT16, UINT16, FLOAT16, BFLOAT16 -> MemorySegment.ofArray(new short[count]);
            case INT32, UINT32 -> MemorySegment.ofArray(new int[count]);
            case INT64, UINT64 -> MemorySegment.ofArray(new long[count]);
            case FLOAT32 -> MemorySegment.ofArray(new float[count]);
            case FLOAT64 -> MemorySegment.ofArray(new double[count]);
        };
    }
}
