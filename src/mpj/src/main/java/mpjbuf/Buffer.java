package mpjbuf;

import java.util.Arrays;

/** Packed data, as a {@code byte[]} that grows as needed. */
public class Buffer {
    private byte[] bytes;

    public Buffer(int capacity) {
        bytes = new byte[capacity];
    }

    /** MPJ Express keeps {@code offset} bytes for its own header, which jccl does not need. */
    public Buffer(RawBuffer memory, int offset, int capacity) {
        this(Math.min(capacity, memory.capacity()));
    }

    public RawBuffer getStaticBuffer() {
        return BufferFactory.create(bytes.length);
    }

    /** Does nothing: packed data can be sent and unpacked at any time. */
    public void commit() {}

    /** Does nothing: {@code Pack} writes at the position that it is given. */
    public void clear() {}

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** {@return the array behind it, with room for at least this many bytes} */
    public byte[] array(int length) {
        if (length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(length, 2 * bytes.length));
        }
        return bytes;
    }
}
