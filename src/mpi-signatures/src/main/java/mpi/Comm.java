package mpi;

import java.nio.Buffer;

public class Comm {
    public native boolean isNull();

    public native int getRank() throws MPIException;

    public native int getSize() throws MPIException;

    public native Group getGroup() throws MPIException;

    public native Object getAttr(int key) throws MPIException;

    public native void setErrhandler(Errhandler handler) throws MPIException;

    public native void abort(int exitStatus) throws MPIException;

    public native void free() throws MPIException;

    public native Request iSend(Buffer buffer, int count, Datatype type, int peer, int tag) throws MPIException;

    public native Request isSend(Buffer buffer, int count, Datatype type, int peer, int tag) throws MPIException;

    public native Request iRecv(Buffer buffer, int count, Datatype type, int peer, int tag) throws MPIException;

    public native Prequest sendInit(Buffer buffer, int count, Datatype type, int peer, int tag) throws MPIException;

    public native Prequest recvInit(Buffer buffer, int count, Datatype type, int peer, int tag) throws MPIException;

    public native Request iAllReduce(Buffer buffer, int count, Datatype type, Op op) throws MPIException;
}
