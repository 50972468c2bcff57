package mpi;

/** The layout of {@link MPI#FLOAT_INT}: a value and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class FloatInt extends Struct {
    private final int value = addFloat();
    private final int index;

    /** Only the index's offset counts: Java's types have the same sizes everywhere. */
    protected FloatInt(int intSize, int indexOffset) {
        index = setOffset(indexOffset).addInt();
    }

    @Override
    protected FloatInt.Data newData() {
        return new FloatInt.Data();
    }

    /** One pair in a buffer. */
    public final class Data extends Struct.Data {
        public float getValue() {
            return getFloat(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(float newValue) {
            putFloat(value, newValue);
        }

        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
