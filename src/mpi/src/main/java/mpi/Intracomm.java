package mpi;

import static mpi.Datatype.backing;

import io.jccl.mpicore.Cartesian;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Graph;
import java.nio.Buffer;

/** A communicator within one group. A rank that is left out of a new one gets one that {@link #isNull}. Ranks are never reordered. */
@SuppressWarnings("DoNotCallSuggester")
public class Intracomm extends Comm {
    protected Intracomm() {}

    protected Intracomm(long handle) {
        super(handle);
    }

    protected Intracomm(long[] handleAndRequest) {
        super(handleAndRequest);
    }

    @Override
    public Intracomm clone() {
        return Errors.unchecked(this::dup);
    }

    @Override
    public Intracomm dup() throws MPIException {
        return new Intracomm(dup(handle));
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return new Intracomm(iDup(handle));
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return withInfo(dup(), info);
    }

    public final Intracomm split(int colour, int key) throws MPIException {
        return new Intracomm(made(own -> {
            Fault.unless(
                    colour >= 0 || colour == MPI.UNDEFINED,
                    ErrorClass.ARG,
                    "the colour is negative; give MPI.UNDEFINED to be left out");
            return own.split(colour, key, null);
        }));
    }

    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return new Intracomm(made(own -> own.splitByHost(splitType != MPI.UNDEFINED, key)));
    }

    public final Intracomm create(Group group) throws MPIException {
        return new Intracomm(made(own -> own.create(Group.membersOf(group))));
    }

    /** Only the group's ranks need call it. Threads that call it at the same time give different tags. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return new Intracomm(made(own -> own.subset(Group.membersOf(group), tag)));
    }

    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return new CartComm(made(own -> own.withTopology(Cartesian.of(dims, periods))));
    }

    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return new GraphComm(made(own -> own.withTopology(Graph.of(index, edges))));
    }

    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
            throws MPIException {
        return new GraphComm(
                made(own -> own.withTopology(DistributedGraph.gather(own, sources, degrees, destinations, weights))));
    }

    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return new GraphComm(
                made(own -> own.withTopology(DistributedGraph.gather(own, sources, degrees, destinations, null))));
    }

    public final GraphComm createDistGraphAdjacent(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, Info info, boolean reorder)
            throws MPIException {
        return new GraphComm(made(own ->
                own.withTopology(DistributedGraph.adjacent(own, sources, sourceWeights, destinations, destWeights))));
    }

    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return new GraphComm(
                made(own -> own.withTopology(DistributedGraph.adjacent(own, sources, null, destinations, null))));
    }

    public final void scan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).scan(sendbuf, recvbuf, count));
    }

    public final Request iScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).scan(sendbuf, recvbuf, count));
    }

    /** In place. */
    public final void scan(Object buf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).scan(buf, buf, count));
    }

    public final Request iScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).scan(buf, buf, count));
    }

    public final void exScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).exScan(sendbuf, recvbuf, count));
    }

    public final Request iExScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).exScan(sendbuf, recvbuf, count));
    }

    /** In place. */
    public final void exScan(Object buf, int count, Datatype type, Op op) throws MPIException {
        blocking(call -> call.reducing(Op.on(op, type), backing(type)).exScan(buf, buf, count));
    }

    public final Request iExScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return started(call -> call.reducing(Op.on(op, type), backing(type)).exScan(buf, buf, count));
    }

    // Ports and spawning are here so that programs link.

    public static String openPort() throws MPIException {
        throw Unsupported.spawning();
    }

    public static String openPort(Info info) throws MPIException {
        throw Unsupported.spawning();
    }

    public static void closePort(String name) throws MPIException {
        throw Unsupported.spawning();
    }

    public final Intercomm accept(String name, int first) throws MPIException {
        throw Unsupported.spawning();
    }

    public final Intercomm accept(String name, Info info, int first) throws MPIException {
        throw Unsupported.spawning();
    }

    public final Intercomm connect(String name, int first) throws MPIException {
        throw Unsupported.spawning();
    }

    public final Intercomm connect(String name, Info info, int first) throws MPIException {
        throw Unsupported.spawning();
    }

    public static void publishName(String name, String other) throws MPIException {
        throw Unsupported.spawning();
    }

    public static void publishName(String name, Info info, String other) throws MPIException {
        throw Unsupported.spawning();
    }

    public static void unpublishName(String name, String other) throws MPIException {
        throw Unsupported.spawning();
    }

    public static void unpublishName(String name, Info info, String other) throws MPIException {
        throw Unsupported.spawning();
    }

    public static String lookupName(String name) throws MPIException {
        throw Unsupported.spawning();
    }

    public static String lookupName(String name, Info info) throws MPIException {
        throw Unsupported.spawning();
    }

    public final Intercomm spawn(String name, String[] words, int first, Info info, int second, int[] numbers)
            throws MPIException {
        throw Unsupported.spawning();
    }

    public final Intercomm spawnMultiple(
            String[] words, String[][] wordLists, int[] numbers, Info[] infos, int first, int[] otherNumbers)
            throws MPIException {
        throw Unsupported.spawning();
    }
}
