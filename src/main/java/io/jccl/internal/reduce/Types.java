package io.jccl.internal.reduce;

import io.jccl.api.DataType;

/** Facts about element types that the public enum does not spell out. */
public final class Types {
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
}
