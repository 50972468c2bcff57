package mpi;

/** The layout of {@link MPI#INT2}: a value and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class Int2 extends Struct {
    private final int value = addInt();
    private final int index;

    /** Only the index's offset counts: Java's types have the same sizes everywhere. */
    protected Int2(int intSize, int indexOffset) {
        index = setOffset(indexOffset).addInt();
    }

    @Override
    protected Int2.Data newData() {
        return new Int2.Data();
    }

    /** One pair in a buffer. */
    public final class Data extends Struct.Data {
        public int getValue() {
            return getInt(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(int newValue) {
            putInt(value, newValue);
        }

        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
