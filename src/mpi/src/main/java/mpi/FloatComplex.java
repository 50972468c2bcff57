package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** One element of {@link MPI#FLOAT_COMPLEX} in a buffer or array. An index counts complex numbers. */
public final class FloatComplex {
    private final FloatBuffer buffer;
    private final int real;

    private FloatComplex(FloatBuffer buffer, int index) {
        this.buffer = buffer;
        this.real = 2 * index;
    }

    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    public static FloatComplex get(float[] array, int index) {
        return new FloatComplex(FloatBuffer.wrap(array), index);
    }

    public static FloatComplex get(ByteBuffer bytes) {
        return get(bytes, 0);
    }

    public static FloatComplex get(ByteBuffer bytes, int index) {
        return new FloatComplex(bytes.asFloatBuffer(), index);
    }

    public float getReal() {
        return buffer.get(real);
    }

    public float getImag() {
        return buffer.get(real + 1);
    }

    public void putReal(float value) {
        buffer.put(real, value);
    }

    public void putImag(float value) {
        buffer.put(real + 1, value);
    }

    /** {@return the buffer from this number on} */
    public FloatBuffer getBuffer() {
        return MPI.slice(buffer, real);
    }
}
