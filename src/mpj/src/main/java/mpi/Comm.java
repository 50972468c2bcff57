package mpi;

import static java.util.Objects.requireNonNull;
import static mpi.Buffers.buffer;
import static mpi.Buffers.room;
import static mpi.Datatype.backing;
import static mpi.Datatype.holdsObjects;

import io.jccl.Jccl;
import io.jccl.api.SendMode;
import io.jccl.mpicore.Cartesian;
import io.jccl.mpicore.Collectives;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.ErrorPolicy;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Intercommunicators;
import io.jccl.mpicore.Messages;
import io.jccl.mpicore.Offset;
import io.jccl.mpicore.Packing;
import io.jccl.mpicore.RequestBacking;
import io.jccl.mpicore.Translation;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A communicator. Each method is the MPI function of the like name. */
public class Comm implements Cloneable {
    /** Null if the communicator is, and for a predefined one before {@link MPI#Init}. */
    @Nullable
    CommBacking backing;

    /** MPJ Express's field for {@link #Group()}. */
    public Group group;

    Comm(@Nullable CommBacking backing) {
        bind(backing);
    }

    final void bind(@Nullable CommBacking made) {
        backing = made;
        group = new Group(made == null ? null : made.worldRanks);
    }

    public int Size() throws MPIException {
        return known().worldRanks.length;
    }

    public int Rank() throws MPIException {
        return known().rank;
    }

    public Group Group() throws MPIException {
        return new Group(known().worldRanks);
    }

    public static int Compare(Comm first, Comm second) throws MPIException {
        return Numbers.of(usable(first).compareWith(usable(second)));
    }

    /** Collective. {@return a duplicate, of this one's class} */
    @Override
    public Object clone() {
        CommBacking duplicate = get(CommBacking::duplicate);
        try {
            Comm copy = (Comm) super.clone();
            copy.backing = duplicate;
            return copy;
        } catch (CloneNotSupportedException impossible) {
            throw new LinkageError("a Cloneable cannot be cloned", impossible);
        }
    }

    /** Makes it null. What is pending still finishes, and the other ranks notice nothing. */
    public void Free() throws MPIException {
        run(CommBacking::free);
        backing = null;
    }

    public boolean Is_null() {
        return backing == null;
    }

    public boolean Test_inter() throws MPIException {
        return get(CommBacking::isInter);
    }

    /** Collective over both groups. This communicator is the one in which the two leaders meet, and counts only on them. */
    public Intercomm Create_intercomm(Comm local_comm, int local_leader, int remote_leader, int tag)
            throws MPIException {
        return new Intercomm(Errors.CALLS.get(
                usable(local_comm), own -> Intercommunicators.create(own, local_leader, backing, remote_leader, tag)));
    }

    /** {@return {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}} */
    public int Topo_test() throws MPIException {
        return get(
                own -> own.topology == null ? MPI.UNDEFINED : own.topology instanceof Cartesian ? MPI.CART : MPI.GRAPH);
    }

    public void Attr_put(int keyval, int value) throws MPIException {
        run(own -> {
            Fault.unless(keyval >= 0, ErrorClass.KEYVAL, "negative keys are those of the predefined attributes");
            own.attributes.put(keyval, value);
        });
    }

    /** {@return the attribute, as an {@code Integer}} It throws if there is none. */
    public Object Attr_get(int keyval) throws MPIException {
        return get(own -> switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            default -> Fault.present(own.attributes.get(keyval), ErrorClass.KEYVAL, "the attribute " + keyval);
        });
    }

    public void Attr_delete(int keyval) throws MPIException {
        run(own -> own.attributes.remove(keyval));
    }

    /** Communicators that are made from this one afterwards get the handler too. */
    public void Errhandler_set(Errhandler handler) throws MPIException {
        run(own -> own.policy = Fault.present(handler, ErrorClass.ARG, "the error handler").policy);
    }

    public Errhandler Errorhandler_get() throws MPIException {
        return get(own -> own.policy == ErrorPolicy.RETURN ? MPI.ERRORS_RETURN : MPI.ERRORS_ARE_FATAL);
    }

    /** Ends the whole job, with this exit status. */
    public void Abort(int errorcode) throws MPIException {
        Jccl.abort(errorcode);
    }

    /** Returns at once for up to 128 KiB, unless many such messages wait to be received. */
    public void Send(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        send(true, buf, offset, count, datatype, dest, tag, SendMode.STANDARD);
    }

    public Request Isend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        return new Request(startSend(buf, offset, count, datatype, dest, tag, SendMode.STANDARD), null);
    }

    public Prequest Send_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(() -> startSend(buf, offset, count, datatype, dest, tag, SendMode.STANDARD), null);
    }

    /** Copies the message, and does not wait for its receiver. */
    public void Bsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        send(true, buf, offset, count, datatype, dest, tag, SendMode.BUFFERED);
    }

    public Request Ibsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        return new Request(startSend(buf, offset, count, datatype, dest, tag, SendMode.BUFFERED), null);
    }

    public Prequest Bsend_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(() -> startSend(buf, offset, count, datatype, dest, tag, SendMode.BUFFERED), null);
    }

    /** Returns only once a receive has matched it. */
    public void Ssend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        send(true, buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS);
    }

    public Request Issend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        return new Request(startSend(buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS), null);
    }

    public Prequest Ssend_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(() -> startSend(buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS), null);
    }

    /** A standard send, whether or not its receive has been posted. */
    public void Rsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        send(true, buf, offset, count, datatype, dest, tag, SendMode.READY);
    }

    public Request Irsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        return new Request(startSend(buf, offset, count, datatype, dest, tag, SendMode.READY), null);
    }

    public Prequest Rsend_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(() -> startSend(buf, offset, count, datatype, dest, tag, SendMode.READY), null);
    }

    public Status Recv(Object buf, int offset, int count, Datatype datatype, int source, int tag) throws MPIException {
        return new Status(requireNonNull(recv(true, buf, offset, count, datatype, source, tag).status), datatype);
    }

    public Request Irecv(Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return new Request(new RequestBacking(recv(false, buf, offset, count, datatype, source, tag)), datatype);
    }

    public Prequest Recv_init(Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return new Prequest(() -> new RequestBacking(recv(false, buf, offset, count, datatype, source, tag)), datatype);
    }

    public Status Sendrecv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        if (holdsObjects(sendtype) || holdsObjects(recvtype)) {
            Request send = Isend(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
            Status status = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
            send.Wait();
            return status;
        }
        int room = room(recvbuf, recvoffset, recvcount, recvtype);
        Translation done = blocking(call -> call.messages()
                .sendRecv(
                        call.input(buffer(sendbuf, sendoffset, sendcount), sendcount, backing(sendtype), null),
                        Numbers.destinationForJccl(dest),
                        sendtag,
                        call.output(buffer(recvbuf, recvoffset, room), room, backing(recvtype)),
                        Numbers.peerForJccl(source),
                        Numbers.receiveTagForJccl(recvtag)));
        return new Status(requireNonNull(done.status), recvtype);
    }

    public Status Sendrecv_replace(
            Object buf, int offset, int count, Datatype datatype, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return Sendrecv(buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
    }

    public Status Probe(int source, int tag) throws MPIException {
        return get(own ->
                Status.probed(own, Messages.probe(own, Numbers.peerForJccl(source), Numbers.receiveTagForJccl(tag))));
    }

    /** {@return the status of a matching message, or null if none has come} */
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        io.jccl.api.Status found =
                get(own -> Messages.tryProbe(own, Numbers.peerForJccl(source), Numbers.receiveTagForJccl(tag)));
        return found == null ? null : get(own -> Status.probed(own, found));
    }

    /** {@return the bytes that the elements take when packed} Objects take more than this, by their serialized size. */
    public int Pack_size(int incount, Datatype datatype) throws MPIException {
        return get(_ -> Packing.size(incount, backing(datatype)));
    }

    /** {@return the position after what it has packed} */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, byte[] outbuf, int position)
            throws MPIException {
        return get(_ -> pack(inbuf, offset, incount, datatype, _ -> outbuf, position));
    }

    /** The same, as MPJ Express declares it. */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position)
            throws MPIException {
        return get(_ -> pack(inbuf, offset, incount, datatype, outbuf::array, position));
    }

    /** {@return the position after what it has unpacked} */
    public int Unpack(byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
            throws MPIException {
        return get(_ -> holdsObjects(datatype)
                ? new ObjectBuffer(outbuf, offset, outcount, datatype).unpack(inbuf, position)
                : Packing.unpack(inbuf, position, Offset.of(outbuf, offset), outcount, backing(datatype)));
    }

    /** The same, as MPJ Express declares it. */
    public int Unpack(mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
            throws MPIException {
        return Unpack(inbuf.array(0), position, outbuf, offset, outcount, datatype);
    }

    final <T extends @Nullable Object> T get(Function<CommBacking, T> body) {
        return Errors.CALLS.get(backing, body);
    }

    final void run(Consumer<CommBacking> body) {
        get(own -> {
            body.accept(own);
            return own;
        });
    }

    final Translation blocking(Consumer<Collectives> body) {
        return Errors.CALLS.translate(backing, true, body);
    }

    /** For what needs no other rank. Programs ask for that even after {@link MPI#Finalize}. */
    private CommBacking known() {
        return backing != null ? backing : usable(this);
    }

    private static CommBacking usable(@Nullable Comm comm) {
        return Errors.CALLS.usable(comm == null ? null : comm.backing);
    }

    private Translation send(
            boolean waits, Object buf, int offset, int count, Datatype type, int dest, int tag, SendMode mode) {
        return Errors.CALLS.translate(backing, waits, call -> {
            int peer = Numbers.destinationForJccl(dest);
            if (holdsObjects(type)) {
                ObjectMessages.send(call, new ObjectBuffer(buf, offset, count, type), peer, tag, mode);
            } else {
                call.copiesInput |= !waits;
                call.messages().send(buffer(buf, offset, count), count, backing(type), peer, tag, mode);
            }
        });
    }

    private RequestBacking startSend(
            Object buf, int offset, int count, Datatype type, int dest, int tag, SendMode mode) {
        return new RequestBacking(send(false, buf, offset, count, type, dest, tag, mode));
    }

    private Translation recv(boolean waits, Object buf, int offset, int count, Datatype type, int source, int tag) {
        return Errors.CALLS.translate(backing, waits, call -> {
            int peer = Numbers.peerForJccl(source);
            int wanted = Numbers.receiveTagForJccl(tag);
            int room = room(buf, offset, count, type);
            if (holdsObjects(type)) {
                ObjectMessages.recv(call, new ObjectBuffer(buf, offset, room, type), peer, wanted);
            } else {
                if (buf instanceof byte[] bytes && room >= Long.BYTES) {
                    call.afterwards(() -> ObjectMessages.refuseIfHeader(bytes, offset));
                }
                call.messages().recv(buffer(buf, offset, room), room, backing(type), peer, wanted);
            }
        });
    }

    /** {@code target} gives the packed array, from the length that it needs. */
    private static int pack(
            Object buf, int offset, int count, Datatype type, IntFunction<byte[]> target, int position) {
        if (holdsObjects(type)) {
            byte[] bytes = new ObjectBuffer(buf, offset, count, type).pack();
            return pack(bytes, 0, bytes.length, MPI.BYTE, target, position);
        }
        byte[] packed = target.apply(Math.addExact(position, Packing.size(count, backing(type))));
        return Packing.pack(Offset.of(buf, offset), count, backing(type), packed, position);
    }
}
