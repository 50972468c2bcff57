package mpi;

/** What a receive or probe found. */
public final class Status {
    private static final int SOURCE = 0;
    private static final int TAG = 1;
    private static final int ERROR = 2;
    private static final int CANCELLED = 3;
    private static final int BYTES = 4;
    private static final int INDEX = 5;

    protected final long[] data = {MPI.ANY_SOURCE, MPI.ANY_TAG, MPI.SUCCESS, 0, 0, 0};

    /** The empty status, of anything that is not a receive. */
    protected Status() {}

    Status(io.jccl.api.Status found) {
        data[SOURCE] = found.source();
        data[TAG] = found.tag();
        data[BYTES] = found.byteSize();
    }

    /** {@return the message's length in this type, or {@link MPI#UNDEFINED} if that is not a whole number} */
    public int getCount(Datatype type) throws MPIException {
        return narrowed(Errors.get(() -> Datatype.mapOf(type)).countIn(data[BYTES]));
    }

    public boolean isCancelled() throws MPIException {
        return data[CANCELLED] != 0;
    }

    /** {@return the number of primitives in the message, or {@link MPI#UNDEFINED}} */
    public int getElements(Datatype type) throws MPIException {
        return narrowed(getElementsX(type).getCount());
    }

    public Count getElementsX(Datatype type) throws MPIException {
        long count = Errors.get(() -> Datatype.mapOf(type).signature.elementsIn(data[BYTES]));
        return new Count(count < 0 ? MPI.UNDEFINED : count);
    }

    public void setElements(Datatype type, int count) throws MPIException {
        setElementsX(type, new Count(count));
    }

    public void setElementsX(Datatype type, Count count) throws MPIException {
        data[BYTES] = Errors.get(() -> Datatype.mapOf(type).signature.bytesOf(count.getCount()));
    }

    public void setCancelled(boolean flag) throws MPIException {
        markCancelled(flag);
    }

    void markCancelled(boolean flag) {
        data[CANCELLED] = flag ? 1 : 0;
    }

    public int getSource() {
        return (int) data[SOURCE];
    }

    public int getTag() {
        return (int) data[TAG];
    }

    /** {@return {@link MPI#SUCCESS}, since errors are thrown} */
    public int getError() {
        return (int) data[ERROR];
    }

    /** {@return its request's place in the array that was waited on} */
    public int getIndex() {
        return (int) data[INDEX];
    }

    Status at(int index) {
        data[INDEX] = index;
        return this;
    }

    private static int narrowed(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
