package mpi;

/** The layout of {@link MPI#DOUBLE_INT}: a value and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class DoubleInt extends Struct {
    private final int value = addDouble();
    private final int index;

    /** Only the index's offset counts: Java's types have the same sizes everywhere. */
    protected DoubleInt(int intSize, int indexOffset) {
        index = setOffset(indexOffset).addInt();
    }

    @Override
    protected DoubleInt.Data newData() {
        return new DoubleInt.Data();
    }

    /** One pair in a buffer. */
    public final class Data extends Struct.Data {
        public double getValue() {
            return getDouble(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(double newValue) {
            putDouble(value, newValue);
        }

        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
