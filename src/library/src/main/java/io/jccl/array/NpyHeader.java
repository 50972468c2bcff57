package io.jccl.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jccl.api.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The start of an {@code .npy} file: a magic string, a version, a length, and a Python dictionary of that length.
 *
 * @param swapped whether the elements are in the byte order that this machine does not use
 * @param fortranOrder whether the first axis varies fastest
 * @param lengthBytes where the elements begin
 */
@SuppressWarnings("ArrayRecordComponent")
record NpyHeader(DataType type, boolean swapped, boolean fortranOrder, long[] shape, int lengthBytes) {
    /** NumPy's own limit, from its version 2. */
    static final int MAX_AXES = 64;

    static final String MAGIC = "\u0093NUMPY";
    private static final int PREFIX_BYTES = 10;
    private static final int ALIGNMENT_BYTES = 64;
    static final String NATIVE_ORDER = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? "<" : ">";

    /** Returns the header that a save writes, or throws {@link IllegalArgumentException} if NumPy has no such array. */
    static NpyHeader of(DataType type, long[] shape) {
        if (type == DataType.BFLOAT16) {
            throw new IllegalArgumentException("data holds BFLOAT16, which NumPy does not have; give its bits with"
                    + " as(DataType.UINT16), or its values with copyTo a FLOAT32 span");
        } else if (shape.length > MAX_AXES) {
            throw new IllegalArgumentException("box has " + shape.length + " axes, but NumPy allows " + MAX_AXES);
        } else if (!isAddressable(type, shape)) {
            throw new IllegalArgumentException("box has the shape " + Arrays.toString(shape) + ", of over 2^62 bytes");
        }
        return new NpyHeader(
                type,
                false,
                false,
                shape,
                PREFIX_BYTES + dictionary(type, shape).length());
    }

    /** Returns the bytes of a header from {@link #of}, in version 1, which every NumPy reads. */
    byte[] encode() {
        return ByteBuffer.allocate(lengthBytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((MAGIC + "\1\0").getBytes(ISO_8859_1))
                .putShort((short) (lengthBytes - PREFIX_BYTES))
                .put(dictionary(type, shape).getBytes(ISO_8859_1))
                .array();
    }

    @Override
    public String toString() {
        return type + " " + Arrays.toString(shape) + (swapped ? ", swapped" : "")
                + (fortranOrder ? ", in Fortran order" : "");
    }

    /** As in NumPy, an axis of length 0 does not excuse the others. */
    static boolean isAddressable(DataType type, long[] shape) {
        long room = (1L << 62) / type.byteSize();
        for (long length : shape) {
            room /= Math.max(length, 1);
        }
        return room > 0;
    }

    static @Nullable String codeOf(DataType type) {
        return switch (type) {
            case INT8, INT16, INT32, INT64 -> "i" + type.byteSize();
            case UINT8, UINT16, UINT32, UINT64 -> "u" + type.byteSize();
            case FLOAT16, FLOAT32, FLOAT64 -> "f" + type.byteSize();
            case BFLOAT16 -> null;
        };
    }

    private static String dictionary(DataType type, long[] shape) {
        String tuple = Arrays.stream(shape)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(", ", "(", shape.length == 1 ? ",)" : ")"));
        String text = "{'descr': '" + (type.byteSize() == 1 ? "|" : NATIVE_ORDER) + codeOf(type)
                + "', 'fortran_order': False, 'shape': " + tuple + ", }";
        return text + " ".repeat(Math.floorMod(-(PREFIX_BYTES + text.length() + 1), ALIGNMENT_BYTES)) + "\n";
    }
}
