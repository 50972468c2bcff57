package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import java.lang.foreign.MemorySegment;

/** Facts about element types that the public enum does not spell out. */
public final class Types {
    private static final Class<? extends MemorySegment> BYTES =
            MemorySegment.ofArray(new byte[0]).getClass();
    private static final Class<? extends MemorySegment> SHORTS =
            MemorySegment.ofArray(new short[0]).getClass();
    private static final Class<? extends MemorySegment> INTS =
            MemorySegment.ofArray(new int[0]).getClass();
    private static final Class<? extends MemorySegment> LONGS =
            MemorySegment.ofArray(new long[0]).getClass();
    private static final Class<? extends MemorySegment> FLOATS =
            MemorySegment.ofArray(new float[0]).getClass();
    private static final Class<? extends MemorySegment> DOUBLES =
            MemorySegment.ofArray(new double[0]).getClass();

    private Types() {}

    public static boolean isFloating(DataType type) {
        return type == DataType.FLOAT32 || type == DataType.FLOAT64 || isHalf(type);
    }

    public static boolean isHalf(DataType type) {
        return type == DataType.FLOAT16 || type == DataType.BFLOAT16;
    }

    static boolean isUnsigned(DataType type) {
        return type == DataType.UINT8 || type == DataType.UINT16 || type == DataType.UINT32 || type == DataType.UINT64;
    }

    /** The class of the segments that lie in the Java array that holds this type. */
    static Class<? extends MemorySegment> arrayClass(DataType type) {
        return switch (type) {
            case INT8, UINT8 -> BYTES;
            case INT16, UINT16, FLOAT16, BFLOAT16 -> SHORTS;
            case INT32, UINT32 -> INTS;
            case INT64, UINT64 -> LONGS;
            case FLOAT32 -> FLOATS;
            case FLOAT64 -> DOUBLES;
        };
    }
}
