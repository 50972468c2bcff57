package mpjbuf;

/** Makes the memory of a {@link Buffer}. */
public final class BufferFactory {
    private BufferFactory() {}

    public static RawBuffer create(int capacity) {
        return () -> capacity;
    }

    /** Does nothing: the garbage collector frees it. */
    public static void destroy(RawBuffer memory) {}
}
