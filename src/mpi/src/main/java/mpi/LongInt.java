package mpi;

/** The layout of {@link MPI#LONG_INT}: a value and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class LongInt extends Struct {
    private final int value = addLong();
    private final int index;

    /** Only the index's offset counts: Java's types have the same sizes everywhere. */
    protected LongInt(int longSize, int intSize, int indexOffset) {
        index = setOffset(indexOffset).addInt();
    }

    @Override
    protected LongInt.Data newData() {
        return new LongInt.Data();
    }

    /** One pair in a buffer. */
    public final class Data extends Struct.Data {
        public long getValue() {
            return getLong(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(long newValue) {
            putLong(value, newValue);
        }

        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
