package mpi;

import java.nio.Buffer;

/** MPI's files, which jccl does not have. The class is here so that programs link; every call throws. */
@SuppressWarnings("DoNotCallSuggester")
public final class File {
    public File(Comm comm, String name, int first) throws MPIException {
        throw Unsupported.files();
    }

    public File(Comm comm, String name, int first, Info info) throws MPIException {
        throw Unsupported.files();
    }

    public void close() throws MPIException {
        throw Unsupported.files();
    }

    public static void delete(String name) throws MPIException {
        throw Unsupported.files();
    }

    public static void delete(String name, Info info) throws MPIException {
        throw Unsupported.files();
    }

    public void setSize(long offset) throws MPIException {
        throw Unsupported.files();
    }

    public void preallocate(long offset) throws MPIException {
        throw Unsupported.files();
    }

    public long getSize() throws MPIException {
        throw Unsupported.files();
    }

    public Group getGroup() throws MPIException {
        throw Unsupported.files();
    }

    public int getAMode() throws MPIException {
        throw Unsupported.files();
    }

    public void setInfo(Info info) throws MPIException {
        throw Unsupported.files();
    }

    public Info getInfo() throws MPIException {
        throw Unsupported.files();
    }

    public void setView(long offset, Datatype type, Datatype otherType, String name) throws MPIException {
        throw Unsupported.files();
    }

    public void setView(long offset, Datatype type, Datatype otherType, String name, Info info) throws MPIException {
        throw Unsupported.files();
    }

    public FileView getView() {
        throw new UnsupportedOperationException(Unsupported.files());
    }

    public Status readAt(long offset, Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status readAtAll(long offset, Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status writeAt(long offset, Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status writeAtAll(long offset, Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iReadAt(long offset, Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iReadAtAll(long offset, Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iWriteAt(long offset, Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iWriteAtAll(long offset, Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status read(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status readAll(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status write(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status writeAll(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iRead(Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iReadAll(Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iWrite(Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iWriteAll(Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public void seek(long offset, int first) throws MPIException {
        throw Unsupported.files();
    }

    public long getPosition() throws MPIException {
        throw Unsupported.files();
    }

    public long getByteOffset(long offset) throws MPIException {
        throw Unsupported.files();
    }

    public Status readShared(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status writeShared(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iReadShared(Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Request iWriteShared(Buffer buffer, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status readOrdered(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status writeOrdered(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public void seekShared(long offset, int first) throws MPIException {
        throw Unsupported.files();
    }

    public long getPositionShared() throws MPIException {
        throw Unsupported.files();
    }

    public void readAtAllBegin(long offset, Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status readAtAllEnd(Object object) throws MPIException {
        throw Unsupported.files();
    }

    public void writeAtAllBegin(long offset, Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status writeAtAllEnd(Object object) throws MPIException {
        throw Unsupported.files();
    }

    public void readAllBegin(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status readAllEnd(Object object) throws MPIException {
        throw Unsupported.files();
    }

    public void writeAllBegin(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status writeAllEnd(Object object) throws MPIException {
        throw Unsupported.files();
    }

    public void readOrderedBegin(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status readOrderedEnd(Object object) throws MPIException {
        throw Unsupported.files();
    }

    public void writeOrderedBegin(Object object, int first, Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public Status writeOrderedEnd(Object object) throws MPIException {
        throw Unsupported.files();
    }

    public int getTypeExtent(Datatype type) throws MPIException {
        throw Unsupported.files();
    }

    public void setAtomicity(boolean flag) throws MPIException {
        throw Unsupported.files();
    }

    public boolean getAtomicity() throws MPIException {
        throw Unsupported.files();
    }

    public void sync() throws MPIException {
        throw Unsupported.files();
    }

    public void setErrhandler(Errhandler handler) throws MPIException {
        throw Unsupported.files();
    }

    public Errhandler getErrhandler() throws MPIException {
        throw Unsupported.files();
    }

    public void callErrhandler(int first) throws MPIException {
        throw Unsupported.files();
    }
}
