package io.jccl.api;

/** The type of a {@link Span}'s elements, in the machine's native byte order. */
public enum DataType {
    /** Signed 8-bit integer, Java's {@code byte}. */
    INT8(1),
    /** Unsigned 8-bit integer. */
    UINT8(1),
    /** Signed 16-bit integer, Java's {@code short}. */
    INT16(2),
    /** Unsigned 16-bit integer, Java's {@code char}. */
    UINT16(2),
    /** Signed 32-bit integer, Java's {@code int}. */
    INT32(4),
    /** Unsigned 32-bit integer. */
    UINT32(4),
    /** Signed 64-bit integer, Java's {@code long}. */
    INT64(8),
    /** Unsigned 64-bit integer. */
    UINT64(8),
    /** IEEE 754 binary16, as {@link Float#floatToFloat16} makes it. */
    FLOAT16(2),
    /** The upper 16 bits of a {@code float}. */
    BFLOAT16(2),
    /** Java's {@code float}. */
    FLOAT32(4),
    /** Java's {@code double}. */
    FLOAT64(8);

    private final int byteSize;

    DataType(int byteSize) {
        this.byteSize = byteSize;
    }

    /** {@return the size of one element in bytes} */
    public int byteSize() {
        return byteSize;
    }
}
