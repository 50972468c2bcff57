package mpi;

import java.nio.Buffer;

/** MPI's windows, which jccl does not have. The class is here so that programs link; every call throws. */
@SuppressWarnings("DoNotCallSuggester")
public final class Win implements Freeable {
    public static final int WIN_NULL = 0;
    public static final int FLAVOR_PRIVATE = 0;
    public static final int FLAVOR_SHARED = 1;

    public Win(Buffer buffer, int first, int second, Info info, Comm comm) throws MPIException {
        throw Unsupported.windows();
    }

    public Win(int first, int second, Info info, Comm comm, Buffer buffer, int third) throws MPIException {
        throw Unsupported.windows();
    }

    public Win(Info info, Comm comm) throws MPIException {
        throw Unsupported.windows();
    }

    public void attach(Buffer buffer, int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void detach(Buffer buffer) throws MPIException {
        throw Unsupported.windows();
    }

    public Group getGroup() throws MPIException {
        throw Unsupported.windows();
    }

    public void put(Buffer buffer, int first, Datatype type, int second, int third, int fourth, Datatype otherType)
            throws MPIException {
        throw Unsupported.windows();
    }

    public void get(Buffer buffer, int first, Datatype type, int second, int third, int fourth, Datatype otherType)
            throws MPIException {
        throw Unsupported.windows();
    }

    public void accumulate(
            Buffer buffer, int first, Datatype type, int second, int third, int fourth, Datatype otherType, Op op)
            throws MPIException {
        throw Unsupported.windows();
    }

    public void fence(int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void start(Group group, int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void complete() throws MPIException {
        throw Unsupported.windows();
    }

    public void post(Group group, int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void waitFor() throws MPIException {
        throw Unsupported.windows();
    }

    public boolean test() throws MPIException {
        throw Unsupported.windows();
    }

    public void lock(int first, int second, int third) throws MPIException {
        throw Unsupported.windows();
    }

    public void unlock(int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void setErrhandler(Errhandler handler) throws MPIException {
        throw Unsupported.windows();
    }

    public Errhandler getErrhandler() throws MPIException {
        throw Unsupported.windows();
    }

    public void callErrhandler(int first) throws MPIException {
        throw Unsupported.windows();
    }

    public static int createKeyval() throws MPIException {
        throw Unsupported.windows();
    }

    public static void freeKeyval(int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void setAttr(int first, Object object) throws MPIException {
        throw Unsupported.windows();
    }

    public Object getAttr(int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void deleteAttr(int first) throws MPIException {
        throw Unsupported.windows();
    }

    @Override
    public void free() throws MPIException {
        throw Unsupported.windows();
    }

    public Info getInfo() throws MPIException {
        throw Unsupported.windows();
    }

    public void setInfo(Info info) throws MPIException {
        throw Unsupported.windows();
    }

    public final Request rPut(
            Buffer buffer, int first, Datatype type, int second, int third, int fourth, Datatype otherType)
            throws MPIException {
        throw Unsupported.windows();
    }

    public final Request rGet(
            Buffer buffer, int first, Datatype type, int second, int third, int fourth, Datatype otherType)
            throws MPIException {
        throw Unsupported.windows();
    }

    public Request rAccumulate(
            Buffer buffer, int first, Datatype type, int second, int third, int fourth, Datatype otherType, Op op)
            throws MPIException {
        throw Unsupported.windows();
    }

    public void getAccumulate(
            Buffer buffer,
            int first,
            Datatype type,
            Buffer otherBuffer,
            int second,
            Datatype otherType,
            int third,
            int fourth,
            int fifth,
            Datatype thirdType,
            Op op)
            throws MPIException {
        throw Unsupported.windows();
    }

    public Request rGetAccumulate(
            Buffer buffer,
            int first,
            Datatype type,
            Buffer otherBuffer,
            int second,
            Datatype otherType,
            int third,
            int fourth,
            int fifth,
            Datatype thirdType,
            Op op)
            throws MPIException {
        throw Unsupported.windows();
    }

    public void lockAll(int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void unlockAll() throws MPIException {
        throw Unsupported.windows();
    }

    public void sync() throws MPIException {
        throw Unsupported.windows();
    }

    public void flush(int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void flushAll() throws MPIException {
        throw Unsupported.windows();
    }

    public void compareAndSwap(
            Buffer buffer, Buffer otherBuffer, Buffer thirdBuffer, Datatype type, int first, int second)
            throws MPIException {
        throw Unsupported.windows();
    }

    public void fetchAndOp(Buffer buffer, Buffer otherBuffer, Datatype type, int first, int second, Op op)
            throws MPIException {
        throw Unsupported.windows();
    }

    public void flushLocal(int first) throws MPIException {
        throw Unsupported.windows();
    }

    public void flushLocalAll() throws MPIException {
        throw Unsupported.windows();
    }

    public String getName() throws MPIException {
        throw Unsupported.windows();
    }

    public void setName(String name) throws MPIException {
        throw Unsupported.windows();
    }
}
