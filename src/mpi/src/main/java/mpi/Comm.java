package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.SendMode;
import java.nio.Buffer;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A communicator. Each method is the MPI function of the like name.
 *
 * <p>A buffer is an array of a primitive type or a {@link Buffer}, whose position and limit make no difference. A typed buffer may
 * have either byte order; a {@code ByteBuffer} is so many bytes, and must be in native order to be reduced as a wider type.
 * A method whose name starts with {@code i} starts the call and returns its request.
 */
public class Comm implements Freeable, Cloneable {
    public static final int TYPE_SHARED = 0;
    protected static final int SELF = 1;
    protected static final int WORLD = 2;

    /** Its key among the open communicators; 0 if it is null. */
    protected long handle;

    @Nullable
    CommBacking state;

    private @Nullable Request request;

    protected Comm() {}

    protected Comm(long handle) {
        this.handle = handle;
        this.state = Environment.OPEN.get(handle);
    }

    /** For one that {@link #iDup(long)} is still making. */
    protected Comm(long[] handleAndRequest) {
        this(handleAndRequest[0]);
        this.request = state == null ? null : state.making;
    }

    /** Makes this object {@link #SELF} or {@link #WORLD}. */
    protected final void setType(int type) {
        handle = type;
        state = Environment.OPEN.get(handle);
    }

    /** As {@link #dup}, but with an unchecked exception. */
    @Override
    public Comm clone() {
        return Errors.unchecked(this::dup);
    }

    public Comm dup() throws MPIException {
        return new Comm(dup(handle));
    }

    /** {@return the handle of a duplicate} */
    protected final long dup(long original) throws MPIException {
        return Errors.get(new Comm(original), own -> own.duplicate().handle);
    }

    /** {@return a duplicate, which may be used once its {@link #getRequest} has finished} */
    public Comm iDup() throws MPIException {
        return new Comm(iDup(handle));
    }

    protected final long[] iDup(long original) throws MPIException {
        return Errors.get(new Comm(original), own -> new long[] {own.startDuplicate().handle, Request.ACTIVE});
    }

    public Comm dupWithInfo(Info info) throws MPIException {
        return withInfo(dup(), info);
    }

    /** Hints make no difference to jccl, so the info is not needed. */
    protected final long dupWithInfo(long original, long info) throws MPIException {
        return dup(original);
    }

    /** {@return the request of the {@link #iDup()} that made it, or null} */
    public final @Nullable Request getRequest() {
        return request;
    }

    public final int getSize() throws MPIException {
        return Errors.get(this, own -> own.worldRanks.length);
    }

    public final int getRank() throws MPIException {
        return Errors.get(this, own -> own.rank);
    }

    public static int compare(Comm first, Comm second) throws MPIException {
        int groups = Group.compare(first.getGroup(), second.getGroup());
        return groups != MPI.IDENT || first.handle == second.handle ? groups : MPI.CONGRUENT;
    }

    /** Only marks it: what is pending still finishes, and the other ranks notice nothing. */
    @Override
    public final void free() throws MPIException {
        Errors.run(this, own -> {
            Fault.unless(
                    handle != WORLD && handle != SELF,
                    MPI.ERR_COMM,
                    "COMM_WORLD and COMM_SELF cannot be freed; MPI.Finalize does that");
            handle = 0;
            state = null;
            own.free();
        });
    }

    public final boolean isNull() {
        return handle == 0;
    }

    /** Keeps the hints, for {@link #getInfo}. */
    public final void setInfo(Info info) throws MPIException {
        Errors.run(this, own -> {
            own.hints.putAll(Info.entriesOf(info));
        });
    }

    public final Info getInfo() throws MPIException {
        return Errors.get(this, own -> new Info(own.hints));
    }

    public final void disconnect() throws MPIException {
        barrier();
        free();
    }

    public final Group getGroup() throws MPIException {
        return Errors.get(this, own -> new Group(own.worldRanks));
    }

    public final boolean isInter() throws MPIException {
        return Errors.get(this, _ -> false);
    }

    @SuppressWarnings("DoNotCallSuggester")
    public final Intercomm createIntercomm(Comm local, int localLeader, int remoteLeader, int tag) throws MPIException {
        throw Unsupported.intercommunicators();
    }

    public final void send(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        blocking(call -> call.messages().send(buf, count, type, dest, tag, SendMode.STANDARD));
    }

    public final Request iSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Messages.startSend(this, buf, count, type, dest, tag);
    }

    public final Prequest sendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Errors.get(this, own -> Messages.prepareSend(own, buf, count, type, dest, tag, SendMode.STANDARD));
    }

    public final void bSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        blocking(call -> call.messages().send(buf, count, type, dest, tag, SendMode.BUFFERED));
    }

    public final Request ibSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return started(call -> call.messages().send(buf, count, type, dest, tag, SendMode.BUFFERED));
    }

    public final Prequest bSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Errors.get(this, own -> Messages.prepareSend(own, buf, count, type, dest, tag, SendMode.BUFFERED));
    }

    public final void sSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        blocking(call -> call.messages().send(buf, count, type, dest, tag, SendMode.SYNCHRONOUS));
    }

    public final Request isSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return started(call -> call.messages().send(buf, count, type, dest, tag, SendMode.SYNCHRONOUS));
    }

    public final Prequest sSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Errors.get(this, own -> Messages.prepareSend(own, buf, count, type, dest, tag, SendMode.SYNCHRONOUS));
    }

    public final void rSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        blocking(call -> call.messages().send(buf, count, type, dest, tag, SendMode.READY));
    }

    public final Request irSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return started(call -> call.messages().send(buf, count, type, dest, tag, SendMode.READY));
    }

    public final Prequest rSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Errors.get(this, own -> Messages.prepareSend(own, buf, count, type, dest, tag, SendMode.READY));
    }

    public final Status recv(Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return received(call -> call.messages().recv(buf, count, type, source, tag));
    }

    public final Request iRecv(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return Messages.startRecv(this, buf, count, type, source, tag);
    }

    public final Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return Errors.get(this, own -> Messages.prepareRecv(own, buf, count, type, source, tag));
    }

    public final Status sendRecv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return received(call -> call.messages()
                .sendRecv(
                        call.input(sendbuf, sendcount, sendtype, recvbuf),
                        dest,
                        sendtag,
                        call.output(recvbuf, recvcount, recvtype),
                        source,
                        recvtag));
    }

    public final Status sendRecvReplace(
            Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag) throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** {@return the position after what it has packed} */
    public final int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position) throws MPIException {
        return Errors.get(this, _ -> Packing.pack(inbuf, incount, type, outbuf, position));
    }

    /** {@return the position after what it has unpacked} */
    public final int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return Errors.get(this, _ -> Packing.unpack(inbuf, position, outbuf, outcount, type));
    }

    public final int packSize(int incount, Datatype type) throws MPIException {
        return Errors.get(this, _ -> Math.toIntExact(Datatype.mapOf(type).times(incount).bytes));
    }

    /** {@return the status of a matching message, or null if none has come} */
    public final @Nullable Status iProbe(int source, int tag) throws MPIException {
        return Errors.get(
                        this,
                        own -> own.checkedSource(source, tag)
                                .tryProbe(source, tag)
                                .map(Status::new))
                .orElse(null);
    }

    public final Status probe(int source, int tag) throws MPIException {
        return Errors.get(
                this,
                own -> new Status(
                        Uninterrupted.get(() -> own.checkedSource(source, tag).probe(source, tag))));
    }

    public static int createKeyval() throws MPIException {
        return Errors.get(Attributes::newKey);
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Errors.run(() -> Attributes.checkOwn(keyval));
    }

    public final void setAttr(int keyval, Object value) throws MPIException {
        byte[] copy = MPI.attrSet(value);
        Errors.get(this, own -> own.attributes.set(keyval, copy));
    }

    /** {@return a copy of the attribute, or null if it is not set} */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        Optional<byte[]> copy = Errors.get(this, own -> own.attributes.get(keyval));
        return copy.isPresent() ? MPI.attrGet(copy.get()) : Attributes.predefined(keyval);
    }

    public final void deleteAttr(int keyval) throws MPIException {
        Errors.get(this, own -> own.attributes.delete(keyval));
    }

    public final int getTopology() throws MPIException {
        return Errors.get(this, own -> own.topology == null ? MPI.UNDEFINED : own.topology.kind());
    }

    /** Ends the whole job, with this exit status. */
    public final void abort(int errorcode) throws MPIException {
        Jccl.abort(errorcode);
    }

    public final void setErrhandler(Errhandler handler) throws MPIException {
        Errors.run(this, own -> {
            own.handler = Fault.present(handler, MPI.ERR_ARG, "the error handler");
        });
    }

    public final Errhandler getErrhandler() throws MPIException {
        return Errors.get(this, own -> own.handler);
    }

    public void callErrhandler(int errorCode) throws MPIException {
        Errors.handle(getErrhandler(), new Fault(errorCode, "the program called the error handler"));
    }

    public final void barrier() throws MPIException {
        blocking(call -> call.barrier());
    }

    public final Request iBarrier() throws MPIException {
        return started(call -> call.barrier());
    }

    public final void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.bcast(buf, count, type, root));
    }

    public final Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.bcast(buf, count, type, root));
    }

    public final void gather(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        blocking(call -> call.gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    public final Request iGather(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return started(call -> call.gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** In place on the root; the others pass what they send. */
    public final void gather(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.gatherInPlace(buf, count, type, root));
    }

    public final Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.gatherInPlace(buf, count, type, root));
    }

    public final void gatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        blocking(call -> call.gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root));
    }

    public final Request iGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return started(
                call -> call.gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root));
    }

    /** For the root, in place. */
    public final void gatherv(Object buf, int[] counts, int[] displs, Datatype type, int root) throws MPIException {
        blocking(call -> call.gathervInPlace(buf, counts, displs, type, root));
    }

    public final Request iGatherv(Buffer buf, int[] counts, int[] displs, Datatype type, int root) throws MPIException {
        return started(call -> call.gathervInPlace(buf, counts, displs, type, root));
    }

    /** For the other ranks. */
    public final void gatherv(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.gatherv(buf, count, type, null, null, null, null, root));
    }

    public final Request iGatherv(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.gatherv(buf, count, type, null, null, null, null, root));
    }

    public final void scatter(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        blocking(call -> call.scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    public final Request iScatter(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return started(call -> call.scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** In place on the root; the others pass what they receive. */
    public final void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.scatterInPlace(buf, count, type, root));
    }

    public final Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.scatterInPlace(buf, count, type, root));
    }

    public final void scatterv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        blocking(call -> call.scatterv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root));
    }

    public final Request iScatterv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return started(
                call -> call.scatterv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** For the root, in place. */
    public final void scatterv(Object buf, int[] counts, int[] displs, Datatype type, int root) throws MPIException {
        blocking(call -> call.scattervInPlace(buf, counts, displs, type, root));
    }

    public final Request iScatterv(Buffer buf, int[] counts, int[] displs, Datatype type, int root)
            throws MPIException {
        return started(call -> call.scattervInPlace(buf, counts, displs, type, root));
    }

    /** For the other ranks. */
    public final void scatterv(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.scatterv(null, null, null, null, buf, count, type, root));
    }

    public final Request iScatterv(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.scatterv(null, null, null, null, buf, count, type, root));
    }

    public final void allGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        blocking(call -> call.allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public final Request iAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return started(call -> call.allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** In place. */
    public final void allGather(Object buf, int count, Datatype type) throws MPIException {
        blocking(call -> call.allGatherInPlace(buf, count, type));
    }

    public final Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
        return started(call -> call.allGatherInPlace(buf, count, type));
    }

    public final void allGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        blocking(call -> call.allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    public final Request iAllGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return started(call -> call.allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    /** In place. */
    public final void allGatherv(Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        blocking(call -> call.allGathervInPlace(buf, counts, displs, type));
    }

    public final Request iAllGatherv(Buffer buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return started(call -> call.allGathervInPlace(buf, counts, displs, type));
    }

    public final void allToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        blocking(call -> call.allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public final Request iAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return started(call -> call.allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public final void allToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        blocking(
                call -> call.allToAllv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    public final Request iAllToAllv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return started(
                call -> call.allToAllv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    /** Displacements are in bytes. */
    public final void allToAllw(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        blocking(call ->
                call.allToAllw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes));
    }

    /** The same, as Open MPI 4 declares it. */
    public final void allToAllw(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        allToAllw((Object) sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
    }

    public final Request iAllToAllw(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return started(call ->
                call.allToAllw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes));
    }

    public final void neighborAllGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        blocking(call -> call.neighbours().allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public final Request iNeighborAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return started(call -> call.neighbours().allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public final void neighborAllGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        blocking(call ->
                call.neighbours().allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    public final Request iNeighborAllGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return started(call ->
                call.neighbours().allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    public final void neighborAllToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        blocking(call -> call.neighbours().allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public final Request iNeighborAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return started(call -> call.neighbours().allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public final void neighborAllToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        blocking(call -> call.neighbours()
                .allToAllv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    public final Request iNeighborAllToAllv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return started(call -> call.neighbours()
                .allToAllv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    public final void reduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        blocking(call -> call.reducing(op, type).reduce(sendbuf, recvbuf, count, root));
    }

    public final Request iReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return started(call -> call.reducing(op, type).reduce(sendbuf, recvbuf, count, root));
    }

    /** In place on the root; the others pass what they send. */
    public final void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        blocking(call -> call.reducing(op, type).reduce(buf, buf, count, root));
    }

    public final Request iReduce(Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return started(call -> call.reducing(op, type).reduce(buf, buf, count, root));
    }

    public final void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(op, type).allReduce(sendbuf, recvbuf, count));
    }

    public final Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return started(call -> call.reducing(op, type).allReduce(sendbuf, recvbuf, count));
    }

    /** In place. */
    public final void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(op, type).allReduce(buf, buf, count));
    }

    public final Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(op, type).allReduce(buf, buf, count));
    }

    public final void reduceScatter(Object sendbuf, Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        blocking(call -> call.reducing(op, type).reduceScatter(sendbuf, recvbuf, recvcounts));
    }

    public final Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return started(call -> call.reducing(op, type).reduceScatter(sendbuf, recvbuf, recvcounts));
    }

    /** In place. The result is at the front. */
    public final void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(op, type).reduceScatter(buf, buf, counts));
    }

    public final Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(op, type).reduceScatter(buf, buf, counts));
    }

    public final void reduceScatterBlock(Object sendbuf, Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        blocking(call -> call.reducing(op, type).reduceScatterBlock(sendbuf, recvbuf, recvcount));
    }

    public final Request iReduceScatterBlock(Buffer sendbuf, Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return started(call -> call.reducing(op, type).reduceScatterBlock(sendbuf, recvbuf, recvcount));
    }

    /** In place. The result is at the front. */
    public final void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(op, type).reduceScatterBlock(buf, buf, count));
    }

    public final Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(op, type).reduceScatterBlock(buf, buf, count));
    }

    /** Stores {@code inBuf ∘ inOutBuf} in {@code inOutBuf}. */
    public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op) throws MPIException {
        MPI.COMM_WORLD.blocking(call -> call.reducing(op, type).locally(inBuf, inOutBuf, count));
    }

    public final void setName(String name) throws MPIException {
        Errors.run(this, own -> {
            own.name = Attributes.objectName(name);
        });
    }

    public final String getName() throws MPIException {
        return Errors.get(this, own -> own.name);
    }

    /** For {@code MpiJar.wrap}, which finds it by name. */
    @SuppressWarnings("unused")
    private Communicator jcclCommunicator() throws MPIException {
        return Errors.get(this, CommBacking::communicator);
    }

    static <C extends Comm> C withInfo(C comm, Info info) throws MPIException {
        if (info != null && !info.isNull()) {
            comm.setInfo(info);
        }
        return comm;
    }

    final Collectives blocking(Consumer<Collectives> body) throws MPIException {
        return Collectives.run(this, true, body);
    }

    final Status received(Consumer<Collectives> body) throws MPIException {
        return new Status(requireNonNull(blocking(body).status));
    }

    final Request started(Consumer<Collectives> body) throws MPIException {
        return new Request(Collectives.run(this, false, body));
    }
}
