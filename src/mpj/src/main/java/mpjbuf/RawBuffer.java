package mpjbuf;

/** The memory of a {@link Buffer}. */
public interface RawBuffer {
    int capacity();
}
