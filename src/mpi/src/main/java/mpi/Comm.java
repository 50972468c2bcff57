package mpi;

import static java.util.Objects.requireNonNull;
import static mpi.Datatype.backing;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.SendMode;
import io.jccl.mpicore.Cartesian;
import io.jccl.mpicore.Collectives;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Graph;
import io.jccl.mpicore.Intercommunicators;
import io.jccl.mpicore.Messages;
import io.jccl.mpicore.Packing;
import io.jccl.mpicore.RequestBacking;
import io.jccl.mpicore.Session;
import java.nio.Buffer;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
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
    CommBacking backing;

    private @Nullable Request request;

    protected Comm() {}

    protected Comm(long handle) {
        this.handle = handle;
        this.backing = Session.find(handle);
    }

    /** For one that {@link #iDup(long)} is still making. */
    protected Comm(long[] handleAndRequest) {
        this(handleAndRequest[0]);
        this.request = backing == null || backing.making == null ? null : new Request(backing.making);
    }

    /** Makes this object {@link #SELF} or {@link #WORLD}. */
    protected final void setType(int type) {
        handle = type;
        backing = Session.find(handle);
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
        return Errors.CALLS
                .usable(first.backing)
                .compareWith(Errors.CALLS.usable(second.backing))
                .ordinal();
    }

    /** Only marks it: what is pending still finishes, and the other ranks notice nothing. */
    @Override
    public final void free() throws MPIException {
        Errors.run(this, own -> {
            own.free();
            handle = 0;
            backing = null;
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
        return Errors.get(this, CommBacking::isInter);
    }

    /** Collective over both groups. This communicator is the one in which the two leaders meet, and counts only on them. */
    public final Intercomm createIntercomm(Comm local, int localLeader, int remoteLeader, int tag) throws MPIException {
        return new Intercomm(
                local.made(own -> Intercommunicators.create(own, localLeader, backing, remoteLeader, tag)));
    }

    public final void send(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        blocking(call -> call.messages().send(buf, count, backing(type), dest, tag, SendMode.STANDARD));
    }

    public final Request iSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(Errors.CALLS.startSend(backing, buf, count, backing(type), dest, tag));
    }

    public final Prequest sendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Errors.get(
                this,
                own -> new Prequest(
                        own, Messages.prepareSend(own, buf, count, backing(type), dest, tag, SendMode.STANDARD)));
    }

    public final void bSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        blocking(call -> call.messages().send(buf, count, backing(type), dest, tag, SendMode.BUFFERED));
    }

    public final Request ibSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return started(call -> call.messages().send(buf, count, backing(type), dest, tag, SendMode.BUFFERED));
    }

    public final Prequest bSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Errors.get(
                this,
                own -> new Prequest(
                        own, Messages.prepareSend(own, buf, count, backing(type), dest, tag, SendMode.BUFFERED)));
    }

    public final void sSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        blocking(call -> call.messages().send(buf, count, backing(type), dest, tag, SendMode.SYNCHRONOUS));
    }

    public final Request isSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return started(call -> call.messages().send(buf, count, backing(type), dest, tag, SendMode.SYNCHRONOUS));
    }

    public final Prequest sSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Errors.get(
                this,
                own -> new Prequest(
                        own, Messages.prepareSend(own, buf, count, backing(type), dest, tag, SendMode.SYNCHRONOUS)));
    }

    public final void rSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        blocking(call -> call.messages().send(buf, count, backing(type), dest, tag, SendMode.READY));
    }

    public final Request irSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return started(call -> call.messages().send(buf, count, backing(type), dest, tag, SendMode.READY));
    }

    public final Prequest rSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return Errors.get(
                this,
                own -> new Prequest(
                        own, Messages.prepareSend(own, buf, count, backing(type), dest, tag, SendMode.READY)));
    }

    public final Status recv(Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return received(call -> call.messages().recv(buf, count, backing(type), source, tag));
    }

    public final Request iRecv(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return new Request(Errors.CALLS.startRecv(backing, buf, count, backing(type), source, tag));
    }

    public final Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return Errors.get(
                this, own -> new Prequest(own, Messages.prepareRecv(own, buf, count, backing(type), source, tag)));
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
                        call.input(sendbuf, sendcount, backing(sendtype), recvbuf),
                        dest,
                        sendtag,
                        call.output(recvbuf, recvcount, backing(recvtype)),
                        source,
                        recvtag));
    }

    public final Status sendRecvReplace(
            Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag) throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** {@return the position after what it has packed} */
    public final int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position) throws MPIException {
        return Errors.get(this, _ -> Packing.pack(inbuf, incount, backing(type), outbuf, position));
    }

    /** {@return the position after what it has unpacked} */
    public final int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return Errors.get(this, _ -> Packing.unpack(inbuf, position, outbuf, outcount, backing(type)));
    }

    public final int packSize(int incount, Datatype type) throws MPIException {
        return Errors.get(this, _ -> Packing.size(incount, backing(type)));
    }

    /** {@return the status of a matching message, or null if none has come} */
    public final @Nullable Status iProbe(int source, int tag) throws MPIException {
        io.jccl.api.Status found = Errors.get(this, own -> Messages.tryProbe(own, source, tag));
        return found == null ? null : new Status(found);
    }

    public final Status probe(int source, int tag) throws MPIException {
        return Errors.get(this, own -> new Status(Messages.probe(own, source, tag)));
    }

    public static int createKeyval() throws MPIException {
        return Errors.get(Attributes::newKey);
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Errors.run(() -> Attributes.checkOwn(keyval));
    }

    public final void setAttr(int keyval, Object value) throws MPIException {
        byte[] copy = MPI.attrSet(value);
        Errors.get(this, own -> new Attributes(own.attributes).set(keyval, copy));
    }

    /** {@return a copy of the attribute, or null if it is not set} */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        Optional<byte[]> copy = Errors.get(this, own -> new Attributes(own.attributes).get(keyval));
        return copy.isPresent() ? MPI.attrGet(copy.get()) : Attributes.predefined(keyval);
    }

    public final void deleteAttr(int keyval) throws MPIException {
        Errors.get(this, own -> new Attributes(own.attributes).delete(keyval));
    }

    public final int getTopology() throws MPIException {
        return Errors.get(this, own -> switch (own.topology) {
            case null -> MPI.UNDEFINED;
            case Cartesian _ -> MPI.CART;
            case Graph _ -> MPI.GRAPH;
            default -> MPI.DIST_GRAPH;
        });
    }

    /** Ends the whole job, with this exit status. */
    public final void abort(int errorcode) throws MPIException {
        Jccl.abort(errorcode);
    }

    public final void setErrhandler(Errhandler handler) throws MPIException {
        Errors.run(this, own -> {
            own.policy =
                    Fault.present(handler, ErrorClass.ARG, "the error handler").policy();
        });
    }

    public final Errhandler getErrhandler() throws MPIException {
        return Errors.get(this, own -> Errhandler.of(own.policy));
    }

    public void callErrhandler(int errorCode) throws MPIException {
        Errors.CALLS.raise(
                getErrhandler().policy(),
                errorCode,
                Errors.nameOf(errorCode) + ": the program called the error handler",
                null);
    }

    public final void barrier() throws MPIException {
        blocking(call -> call.barrier());
    }

    public final Request iBarrier() throws MPIException {
        return started(call -> call.barrier());
    }

    public final void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.bcast(buf, count, backing(type), root));
    }

    public final Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.bcast(buf, count, backing(type), root));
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
        blocking(call ->
                call.gather(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype), root));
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
        return started(call ->
                call.gather(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype), root));
    }

    /** In place on the root; the others pass what they send. */
    public final void gather(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.gatherInPlace(buf, count, backing(type), root));
    }

    public final Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.gatherInPlace(buf, count, backing(type), root));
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
        blocking(call -> call.gatherv(
                sendbuf, sendcount, backing(sendtype), recvbuf, recvcounts, rdispls, backing(recvtype), root));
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
        return started(call -> call.gatherv(
                sendbuf, sendcount, backing(sendtype), recvbuf, recvcounts, rdispls, backing(recvtype), root));
    }

    /** For the root, in place. */
    public final void gatherv(Object buf, int[] counts, int[] displs, Datatype type, int root) throws MPIException {
        blocking(call -> call.gathervInPlace(buf, counts, displs, backing(type), root));
    }

    public final Request iGatherv(Buffer buf, int[] counts, int[] displs, Datatype type, int root) throws MPIException {
        return started(call -> call.gathervInPlace(buf, counts, displs, backing(type), root));
    }

    /** For the other ranks. */
    public final void gatherv(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.gatherv(buf, count, backing(type), null, null, null, null, root));
    }

    public final Request iGatherv(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.gatherv(buf, count, backing(type), null, null, null, null, root));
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
        blocking(call ->
                call.scatter(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype), root));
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
        return started(call ->
                call.scatter(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype), root));
    }

    /** In place on the root; the others pass what they receive. */
    public final void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.scatterInPlace(buf, count, backing(type), root));
    }

    public final Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.scatterInPlace(buf, count, backing(type), root));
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
        blocking(call -> call.scatterv(
                sendbuf, sendcounts, sdispls, backing(sendtype), recvbuf, recvcount, backing(recvtype), root));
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
        return started(call -> call.scatterv(
                sendbuf, sendcounts, sdispls, backing(sendtype), recvbuf, recvcount, backing(recvtype), root));
    }

    /** For the root, in place. */
    public final void scatterv(Object buf, int[] counts, int[] displs, Datatype type, int root) throws MPIException {
        blocking(call -> call.scattervInPlace(buf, counts, displs, backing(type), root));
    }

    public final Request iScatterv(Buffer buf, int[] counts, int[] displs, Datatype type, int root)
            throws MPIException {
        return started(call -> call.scattervInPlace(buf, counts, displs, backing(type), root));
    }

    /** For the other ranks. */
    public final void scatterv(Object buf, int count, Datatype type, int root) throws MPIException {
        blocking(call -> call.scatterv(null, null, null, null, buf, count, backing(type), root));
    }

    public final Request iScatterv(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return started(call -> call.scatterv(null, null, null, null, buf, count, backing(type), root));
    }

    public final void allGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        blocking(call -> call.allGather(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype)));
    }

    public final Request iAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return started(
                call -> call.allGather(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype)));
    }

    /** In place. */
    public final void allGather(Object buf, int count, Datatype type) throws MPIException {
        blocking(call -> call.allGatherInPlace(buf, count, backing(type)));
    }

    public final Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
        return started(call -> call.allGatherInPlace(buf, count, backing(type)));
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
        blocking(call -> call.allGatherv(
                sendbuf, sendcount, backing(sendtype), recvbuf, recvcounts, rdispls, backing(recvtype)));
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
        return started(call -> call.allGatherv(
                sendbuf, sendcount, backing(sendtype), recvbuf, recvcounts, rdispls, backing(recvtype)));
    }

    /** In place. */
    public final void allGatherv(Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        blocking(call -> call.allGathervInPlace(buf, counts, displs, backing(type)));
    }

    public final Request iAllGatherv(Buffer buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return started(call -> call.allGathervInPlace(buf, counts, displs, backing(type)));
    }

    public final void allToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        blocking(call -> call.allToAll(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype)));
    }

    public final Request iAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return started(
                call -> call.allToAll(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype)));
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
        blocking(call -> call.allToAllv(
                sendbuf, sendcounts, sdispls, backing(sendtype), recvbuf, recvcounts, rdispls, backing(recvtype)));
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
        return started(call -> call.allToAllv(
                sendbuf, sendcounts, sdispls, backing(sendtype), recvbuf, recvcounts, rdispls, backing(recvtype)));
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
        blocking(call -> call.allToAllw(
                sendbuf,
                sendcounts,
                sdispls,
                Datatype.backings(sendtypes),
                recvbuf,
                recvcounts,
                rdispls,
                Datatype.backings(recvtypes)));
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
        return started(call -> call.allToAllw(
                sendbuf,
                sendcounts,
                sdispls,
                Datatype.backings(sendtypes),
                recvbuf,
                recvcounts,
                rdispls,
                Datatype.backings(recvtypes)));
    }

    public final void neighborAllGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        blocking(call -> call.neighbours()
                .allGather(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype)));
    }

    public final Request iNeighborAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return started(call -> call.neighbours()
                .allGather(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype)));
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
        blocking(call -> call.neighbours()
                .allGatherv(sendbuf, sendcount, backing(sendtype), recvbuf, recvcounts, rdispls, backing(recvtype)));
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
        return started(call -> call.neighbours()
                .allGatherv(sendbuf, sendcount, backing(sendtype), recvbuf, recvcounts, rdispls, backing(recvtype)));
    }

    public final void neighborAllToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        blocking(call -> call.neighbours()
                .allToAll(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype)));
    }

    public final Request iNeighborAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return started(call -> call.neighbours()
                .allToAll(sendbuf, sendcount, backing(sendtype), recvbuf, recvcount, backing(recvtype)));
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
                .allToAllv(
                        sendbuf,
                        sendcounts,
                        sdispls,
                        backing(sendtype),
                        recvbuf,
                        recvcounts,
                        rdispls,
                        backing(recvtype)));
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
                .allToAllv(
                        sendbuf,
                        sendcounts,
                        sdispls,
                        backing(sendtype),
                        recvbuf,
                        recvcounts,
                        rdispls,
                        backing(recvtype)));
    }

    public final void reduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).reduce(sendbuf, recvbuf, count, root));
    }

    public final Request iReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).reduce(sendbuf, recvbuf, count, root));
    }

    /** In place on the root; the others pass what they send. */
    public final void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).reduce(buf, buf, count, root));
    }

    public final Request iReduce(Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).reduce(buf, buf, count, root));
    }

    public final void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).allReduce(sendbuf, recvbuf, count));
    }

    public final Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).allReduce(sendbuf, recvbuf, count));
    }

    /** In place. */
    public final void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).allReduce(buf, buf, count));
    }

    public final Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).allReduce(buf, buf, count));
    }

    public final void reduceScatter(Object sendbuf, Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).reduceScatter(sendbuf, recvbuf, recvcounts));
    }

    public final Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return started(
                call -> call.reducing(Op.on(op, type), backing(type)).reduceScatter(sendbuf, recvbuf, recvcounts));
    }

    /** In place. The result is at the front. */
    public final void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).reduceScatter(buf, buf, counts));
    }

    public final Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).reduceScatter(buf, buf, counts));
    }

    public final void reduceScatterBlock(Object sendbuf, Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).reduceScatterBlock(sendbuf, recvbuf, recvcount));
    }

    public final Request iReduceScatterBlock(Buffer sendbuf, Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return started(
                call -> call.reducing(Op.on(op, type), backing(type)).reduceScatterBlock(sendbuf, recvbuf, recvcount));
    }

    /** In place. The result is at the front. */
    public final void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).reduceScatterBlock(buf, buf, count));
    }

    public final Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).reduceScatterBlock(buf, buf, count));
    }

    /** Stores {@code inBuf ∘ inOutBuf} in {@code inOutBuf}. */
    public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op) throws MPIException {
        MPI.COMM_WORLD.blocking(
                call -> call.reducing(Op.on(op, type), backing(type)).locally(inBuf, inOutBuf, count));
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
        return Errors.get(this, own -> {
            own.checkIntra();
            return own.communicator();
        });
    }

    static <C extends Comm> C withInfo(C comm, Info info) throws MPIException {
        if (info != null && !info.isNull()) {
            comm.setInfo(info);
        }
        return comm;
    }

    /** Returns the handle of the communicator that the body makes, which is 0 for a rank that is left out. */
    final long made(Function<CommBacking, @Nullable CommBacking> body) throws MPIException {
        CommBacking child = Errors.get(this, body);
        return child == null ? 0 : child.handle;
    }

    final Collectives blocking(Consumer<Collectives> body) throws MPIException {
        return Errors.CALLS.translate(backing, true, body);
    }

    final Status received(Consumer<Collectives> body) throws MPIException {
        return new Status(requireNonNull(blocking(body).status));
    }

    final Request started(Consumer<Collectives> body) throws MPIException {
        return new Request(new RequestBacking(Errors.CALLS.translate(backing, false, body)));
    }
}
