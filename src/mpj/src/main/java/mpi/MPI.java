package mpi;

import io.jccl.mpicore.Basic;
import io.jccl.mpicore.BuiltIn;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.ErrorPolicy;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Outbox;
import io.jccl.mpicore.Session;
import io.jccl.mpicore.TypeMap;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** MPI's constants and environment. The numbers are those of MPJ Express. */
public class MPI extends LinkOnly {
    public static final int UNDEFINED = Numbers.UNDEFINED;
    public static final int ANY_SOURCE = Numbers.ANY;
    public static final int ANY_TAG = Numbers.ANY;
    public static final int PROC_NULL = Numbers.PROC_NULL;

    public static final int IDENT = 0;
    public static final int SIMILAR = 1;
    public static final int UNEQUAL = 2;
    public static final int CONGRUENT = 3;
    public static final int GRAPH = 1;
    public static final int CART = 2;

    public static final int THREAD_SINGLE = 1;
    public static final int THREAD_FUNNELED = 2;
    public static final int THREAD_SERIALIZED = 3;
    public static final int THREAD_MULTIPLE = 4;

    /** The keys of {@link Comm#Attr_get}'s predefined attributes. */
    public static final int TAG_UB = -1, HOST = -2, IO = -3;

    public static final int BSEND_OVERHEAD = Outbox.OVERHEAD_BYTES;
    public static final int SEND_OVERHEAD = 0;
    public static final int RECV_OVERHEAD = 0;
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    public static final Datatype NULL = new Datatype();
    public static final Datatype BYTE = new Datatype(1, Basic.SIGNED_BYTE, Basic.SIGNED_BYTE);
    public static final Datatype CHAR = new Datatype(2, Basic.CHAR, Basic.CHAR);
    public static final Datatype SHORT = new Datatype(3, Basic.SHORT, Basic.SHORT);
    public static final Datatype BOOLEAN = new Datatype(4, Basic.BOOLEAN, Basic.BOOLEAN);
    public static final Datatype INT = new Datatype(5, Basic.INT, Basic.INT);
    public static final Datatype LONG = new Datatype(6, Basic.LONG, Basic.LONG);
    public static final Datatype FLOAT = new Datatype(7, Basic.FLOAT, Basic.FLOAT);
    public static final Datatype DOUBLE = new Datatype(8, Basic.DOUBLE, Basic.DOUBLE);
    public static final Datatype PACKED = new Datatype(9, Basic.SIGNED_BYTE, Basic.PACKED);

    /** Markers, which set the bounds of a {@link Datatype#Struct}. */
    public static final Datatype LB = new Datatype(10, TypeMap.LOWER_MARKER),
            UB = new Datatype(11, TypeMap.UPPER_MARKER);

    /** Elements of any array of objects. They travel by Java serialization, under the JVM's serial filter. */
    public static final Datatype OBJECT = new Datatype(12, Basic.OBJECT, Basic.OBJECT);

    /** Pairs of a value and its index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype SHORT2 = new Datatype(SHORT.baseType, Basic.SHORT, Basic.SHORT2),
            INT2 = new Datatype(INT.baseType, Basic.INT, Basic.INT2),
            LONG2 = new Datatype(LONG.baseType, Basic.LONG, Basic.LONG2),
            FLOAT2 = new Datatype(FLOAT.baseType, Basic.FLOAT, Basic.FLOAT2),
            DOUBLE2 = new Datatype(DOUBLE.baseType, Basic.DOUBLE, Basic.DOUBLE2);

    public static final Op MAX = new Op(BuiltIn.MAX);
    public static final Op MIN = new Op(BuiltIn.MIN);
    public static final Op SUM = new Op(BuiltIn.SUM);
    public static final Op PROD = new Op(BuiltIn.PROD);
    public static final Op LAND = new Op(BuiltIn.LAND);
    public static final Op BAND = new Op(BuiltIn.BAND);
    public static final Op LOR = new Op(BuiltIn.LOR);
    public static final Op BOR = new Op(BuiltIn.BOR);
    public static final Op LXOR = new Op(BuiltIn.LXOR);
    public static final Op BXOR = new Op(BuiltIn.BXOR);
    public static final Op MINLOC = new Op(BuiltIn.MINLOC);
    public static final Op MAXLOC = new Op(BuiltIn.MAXLOC);

    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(ErrorPolicy.FATAL);
    public static final Errhandler ERRORS_RETURN = new Errhandler(ErrorPolicy.RETURN);
    public static final Status EMPTY_STATUS = new Status();
    public static final Request REQUEST_NULL = new Request(null, null);
    public static final Group GROUP_EMPTY = new Group(new int[0]);
    public static final Group GROUP_NULL = new Group(null);
    public static final Comm COMM_NULL = new Comm(null);
    public static final Comm COMM_SELF = new Intracomm(null);

    /** Not final, as in MPJ Express, where some programs put a communicator of their own in its place. */
    @SuppressWarnings("NonFinalStaticField")
    public static Intracomm COMM_WORLD = Environment.WORLD;

    /**
     * Starts jccl, with its settings from properties and the environment. Any thread may call afterwards. It may be called again
     * after {@link #Finalize}.
     *
     * @return the program's own arguments: all but the three that {@code jccl run-mpj} puts first
     */
    public static String[] Init(String[] args) throws MPIException {
        Environment.start();
        return Environment.withoutLauncherWords(args);
    }

    /** As {@link #Init}. The level is always {@link #THREAD_MULTIPLE}. */
    public static String[] initThread(int required, int provided, String[] args) {
        return Init(args);
    }

    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    public static boolean isMainThread() {
        return Session.isMainThread();
    }

    /** {@return whether MPI is running} That is false again after {@link #Finalize}, as in MPJ Express. */
    public static boolean Initialized() throws MPIException {
        return Session.isRunning();
    }

    /** Waits for every rank, and closes all communicators. */
    public static void Finalize() throws MPIException {
        Errors.CALLS.finishSession();
    }

    public static String Get_processor_name() throws MPIException {
        try {
            return Session.hostName();
        } catch (IOException unreadable) {
            throw new MPIException(unreadable);
        }
    }

    /** {@return seconds since 1970, as in MPJ Express, so that ranks can compare them} They never run backward. */
    public static double Wtime() {
        return Environment.ORIGIN_SECONDS + Session.seconds();
    }

    public static double Wtick() {
        return Math.ulp(Wtime());
    }

    /** Sets the error handler of {@link #COMM_WORLD}, which at first is {@link #ERRORS_RETURN}. */
    public static void Errorhandler_set(Errhandler handler) throws MPIException {
        COMM_WORLD.Errhandler_set(handler);
    }

    public static Errhandler Errorhandler_get() throws MPIException {
        return COMM_WORLD.Errorhandler_get();
    }

    /** Lets as many more bytes of buffered sends wait for their receivers as the buffer has. The buffer itself is not written. */
    public static void Buffer_attach(byte[] buffer) throws MPIException {
        Outbox.attach(Errors.CALLS.local(() -> Fault.present(buffer, ErrorClass.BUFFER, "the buffer")).length);
        Environment.attachedBuffer = buffer;
    }

    /** The same, as MPJ Express declares it. */
    public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
        Outbox.attach(Errors.CALLS
                .local(() -> Fault.present(buffer, ErrorClass.BUFFER, "the buffer"))
                .capacity());
        Environment.attachedBuffer = null;
    }

    /** {@return the array that was attached, or null} It does not wait for buffered sends, which still arrive. */
    public static byte @Nullable [] Buffer_detach() throws MPIException {
        byte[] buffer = Environment.attachedBuffer;
        Environment.attachedBuffer = null;
        Outbox.detach();
        return buffer;
    }
}
