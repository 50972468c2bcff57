package mpi;

/** The layout of {@link MPI#SHORT_INT}: a value and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class ShortInt extends Struct {
    private final int value = addShort();
    private final int index;

    /** Only the index's offset counts: Java's types have the same sizes everywhere. */
    protected ShortInt(int shortSize, int intSize, int indexOffset) {
        index = setOffset(indexOffset).addInt();
    }

    @Override
    protected ShortInt.Data newData() {
        return new ShortInt.Data();
    }

    /** One pair in a buffer. */
    public final class Data extends Struct.Data {
        public short getValue() {
            return getShort(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(short newValue) {
            putShort(value, newValue);
        }

        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
