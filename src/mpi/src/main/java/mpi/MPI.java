package mpi;

import io.jccl.api.Communicator;
import io.jccl.mpicore.BuiltIn;
import io.jccl.mpicore.DirectBuffers;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.Outbox;
import io.jccl.mpicore.Session;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** MPI's constants and environment. The numbers are those of Open MPI 4.1, whichever MPI runs beneath. */
public final class MPI {
    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    public static final int ANY_SOURCE = Communicator.ANY_SOURCE;
    public static final int ANY_TAG = Communicator.ANY_TAG;
    public static final int PROC_NULL = Communicator.NO_RANK;
    public static final int ROOT = -4;
    public static final int UNDEFINED = -32766;

    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;
    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;

    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7;
    public static final int WIN_SIZE = 8;
    public static final int WIN_DISP_UNIT = 9;
    public static final int KEYVAL_INVALID = -1;

    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;
    public static final int BSEND_OVERHEAD = Outbox.OVERHEAD_BYTES;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_PORT_NAME = 1024;
    public static final int MAX_DATAREP_STRING = 128;
    public static final int MAX_INFO_KEY = 36;
    public static final int MAX_INFO_VAL = 256;

    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;
    public static final int MODE_CREATE = 1;
    public static final int MODE_RDONLY = 2;
    public static final int MODE_WRONLY = 4;
    public static final int MODE_RDWR = 8;
    public static final int MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32;
    public static final int MODE_EXCL = 64;
    public static final int MODE_APPEND = 128;
    public static final int MODE_SEQUENTIAL = 256;
    public static final int DISPLACEMENT_CURRENT = -54278278;
    public static final int SEEK_SET = 600;
    public static final int SEEK_CUR = 602;
    public static final int SEEK_END = 604;
    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;

    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = 6;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = 15;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29;
    public static final int ERR_FILE = 30;
    public static final int ERR_INFO_KEY = 31;
    public static final int ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33;
    public static final int ERR_INFO = 34;
    public static final int ERR_IO = 35;
    public static final int ERR_KEYVAL = 36;
    public static final int ERR_LOCKTYPE = 37;
    public static final int ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39;
    public static final int ERR_NOT_SAME = 40;
    public static final int ERR_NO_SPACE = 41;
    public static final int ERR_NO_SUCH_FILE = 42;
    public static final int ERR_PORT = 43;
    public static final int ERR_QUOTA = 44;
    public static final int ERR_READ_ONLY = 45;
    public static final int ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47;
    public static final int ERR_SERVICE = 48;
    public static final int ERR_SIZE = 49;
    public static final int ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51;
    public static final int ERR_UNSUPPORTED_OPERATION = 52;
    public static final int ERR_WIN = 53;
    public static final int ERR_PROC_ABORTED = 74;
    public static final int ERR_LASTCODE = 92;
    public static final int ERR_SYSRESOURCE = 0;

    public static final Op MAX = new Op(BuiltIn.MAX.ordinal() + 1);
    public static final Op MIN = new Op(BuiltIn.MIN.ordinal() + 1);
    public static final Op SUM = new Op(BuiltIn.SUM.ordinal() + 1);
    public static final Op PROD = new Op(BuiltIn.PROD.ordinal() + 1);
    public static final Op LAND = new Op(BuiltIn.LAND.ordinal() + 1);
    public static final Op BAND = new Op(BuiltIn.BAND.ordinal() + 1);
    public static final Op LOR = new Op(BuiltIn.LOR.ordinal() + 1);
    public static final Op BOR = new Op(BuiltIn.BOR.ordinal() + 1);
    public static final Op LXOR = new Op(BuiltIn.LXOR.ordinal() + 1);
    public static final Op BXOR = new Op(BuiltIn.BXOR.ordinal() + 1);
    public static final Op MINLOC = new Op(BuiltIn.MINLOC.ordinal() + 1);
    public static final Op MAXLOC = new Op(BuiltIn.MAXLOC.ordinal() + 1);
    public static final Op REPLACE = new Op(BuiltIn.REPLACE.ordinal() + 1);
    public static final Op NO_OP = new Op(BuiltIn.NO_OP.ordinal() + 1);

    public static final Datatype DATATYPE_NULL = new Datatype();
    public static final Datatype BYTE = Datatype.predefined(Datatype.BYTE);
    public static final Datatype CHAR = Datatype.predefined(Datatype.CHAR);
    public static final Datatype SHORT = Datatype.predefined(Datatype.SHORT);
    public static final Datatype BOOLEAN = Datatype.predefined(Datatype.BOOLEAN);
    public static final Datatype INT = Datatype.predefined(Datatype.INT);
    public static final Datatype LONG = Datatype.predefined(Datatype.LONG);
    public static final Datatype FLOAT = Datatype.predefined(Datatype.FLOAT);
    public static final Datatype DOUBLE = Datatype.predefined(Datatype.DOUBLE);
    public static final Datatype PACKED = Datatype.predefined(Datatype.PACKED);
    public static final Datatype FLOAT_COMPLEX = Datatype.predefined(Datatype.FLOAT_COMPLEX);
    public static final Datatype DOUBLE_COMPLEX = Datatype.predefined(Datatype.DOUBLE_COMPLEX);
    public static final Datatype INT2 = Datatype.predefined(Datatype.INT2);
    public static final Datatype SHORT_INT = Datatype.predefined(Datatype.SHORT_INT);
    public static final Datatype LONG_INT = Datatype.predefined(Datatype.LONG_INT);
    public static final Datatype FLOAT_INT = Datatype.predefined(Datatype.FLOAT_INT);
    public static final Datatype DOUBLE_INT = Datatype.predefined(Datatype.DOUBLE_INT);

    public static final Int2 int2 = new Int2(Integer.BYTES, Integer.BYTES);
    public static final ShortInt shortInt = new ShortInt(Short.BYTES, Integer.BYTES, Integer.BYTES);
    public static final LongInt longInt = new LongInt(Long.BYTES, Integer.BYTES, Long.BYTES);
    public static final FloatInt floatInt = new FloatInt(Integer.BYTES, Float.BYTES);
    public static final DoubleInt doubleInt = new DoubleInt(Integer.BYTES, Double.BYTES);

    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(Errhandler.getFatal());
    public static final Errhandler ERRORS_ABORT = new Errhandler(Errhandler.getAbort());
    public static final Errhandler ERRORS_RETURN = new Errhandler(Errhandler.getReturn());
    public static final Intracomm COMM_WORLD = new Intracomm();
    public static final Intracomm COMM_SELF = new Intracomm();
    public static final Request REQUEST_NULL = new Request(Request.getNull());
    public static final Group GROUP_EMPTY = new Group(Group.getEmpty());
    public static final Info INFO_ENV = Info.newEnv();
    public static final Info INFO_NULL = new Info(Info.NULL);

    /** Starts jccl, with its settings from properties and the environment. Any thread may call afterwards. */
    public static String[] Init(String[] args) throws MPIException {
        InitThread(args, THREAD_SINGLE);
        return args;
    }

    /** {@return the level that was asked for} All of them allow what {@link #THREAD_MULTIPLE} does. */
    public static int InitThread(String[] args, int required) throws MPIException {
        Environment.start(Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE));
        return queryThread();
    }

    public static int queryThread() throws MPIException {
        check();
        return Environment.threadLevel;
    }

    public static boolean isThreadMain() throws MPIException {
        check();
        return Session.isMainThread();
    }

    /** Waits for every rank, and closes all communicators. The MPI beneath ends with the JVM. */
    public static void Finalize() throws MPIException {
        Errors.CALLS.finishSession();
    }

    /** {@return seconds from some moment in this process's life} */
    public static double wtime() throws MPIException {
        return Session.seconds();
    }

    public static double wtick() throws MPIException {
        return Session.TICK_SECONDS;
    }

    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    public static String getLibVersion() {
        return "jccl "
                + Objects.requireNonNullElse(MPI.class.getPackage().getImplementationVersion(), "of unknown version");
    }

    public static String getProcessorName() throws MPIException {
        try {
            return Session.hostName();
        } catch (IOException unreadable) {
            throw new MPIException(unreadable);
        }
    }

    public static boolean isInitialized() throws MPIException {
        return Session.wasStarted();
    }

    public static boolean isFinalized() throws MPIException {
        return isInitialized() && !Session.isRunning();
    }

    /** Lets as many bytes of buffered sends wait for their receivers as the buffer has. The buffer itself is not written. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Errors.run(() -> {
            Fault.unless(
                    Environment.attachedBuffer == null,
                    ErrorClass.BUFFER,
                    "a buffer is attached already; detach it first");
            Outbox.attach(Fault.present(buffer, ErrorClass.BUFFER, "the buffer").length);
            Environment.attachedBuffer = buffer;
        });
    }

    public static byte[] detachBuffer() throws MPIException {
        byte[] buffer =
                Errors.get(() -> Fault.present(Environment.attachedBuffer, ErrorClass.BUFFER, "the attached buffer"));
        Environment.attachedBuffer = null;
        Outbox.detach();
        return buffer;
    }

    /** Does nothing, as in any MPI that has no profiler. The {@code trace} setting records a run. */
    public static void pControl(int level, Object argument) {}

    protected static void check() throws MPIException {
        Errors.CALLS.check();
    }

    /** An attribute is kept as a copy, so that later changes to the object do not show in it. */
    protected static byte[] attrSet(Object value) throws MPIException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException notSerializable) {
            throw new MPIException(notSerializable);
        }
        return bytes.toByteArray();
    }

    protected static @Nullable Object attrGet(byte @Nullable [] value) throws MPIException {
        try {
            return value == null ? null : new ObjectInputStream(new ByteArrayInputStream(value)).readObject();
        } catch (IOException | ClassNotFoundException unreadable) {
            throw new MPIException(unreadable);
        }
    }

    protected static void assertDirectBuffer(Buffer buffer) {
        if (!buffer.isDirect()) {
            throw new IllegalArgumentException("the buffer is not direct; make it with MPI.newByteBuffer or the like");
        }
    }

    protected static void assertDirectBuffer(Buffer send, Buffer recv) {
        assertDirectBuffer(send);
        assertDirectBuffer(recv);
    }

    protected static boolean isDirectBuffer(Object object) {
        return object instanceof Buffer buffer && buffer.isDirect();
    }

    protected static boolean isHeapBuffer(Object object) {
        return object instanceof Buffer buffer && !buffer.isDirect();
    }

    /** {@return a direct buffer in native byte order} */
    public static ByteBuffer newByteBuffer(int capacity) {
        return DirectBuffers.allocate(capacity);
    }

    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** {@return the buffer from this index to its capacity} Position and limit make no difference, as in every call. */
    public static ByteBuffer slice(ByteBuffer buffer, int offset) {
        return buffer.duplicate().clear().position(offset).slice().order(ByteOrder.nativeOrder());
    }

    public static CharBuffer slice(CharBuffer buffer, int offset) {
        return buffer.duplicate().clear().position(offset).slice();
    }

    public static ShortBuffer slice(ShortBuffer buffer, int offset) {
        return buffer.duplicate().clear().position(offset).slice();
    }

    public static IntBuffer slice(IntBuffer buffer, int offset) {
        return buffer.duplicate().clear().position(offset).slice();
    }

    public static LongBuffer slice(LongBuffer buffer, int offset) {
        return buffer.duplicate().clear().position(offset).slice();
    }

    public static FloatBuffer slice(FloatBuffer buffer, int offset) {
        return buffer.duplicate().clear().position(offset).slice();
    }

    public static DoubleBuffer slice(DoubleBuffer buffer, int offset) {
        return buffer.duplicate().clear().position(offset).slice();
    }

    public static ByteBuffer slice(byte[] array, int offset) {
        return ByteBuffer.wrap(array).position(offset).slice().order(ByteOrder.nativeOrder());
    }

    public static CharBuffer slice(char[] array, int offset) {
        return CharBuffer.wrap(array).position(offset).slice();
    }

    public static ShortBuffer slice(short[] array, int offset) {
        return ShortBuffer.wrap(array).position(offset).slice();
    }

    public static IntBuffer slice(int[] array, int offset) {
        return IntBuffer.wrap(array).position(offset).slice();
    }

    public static LongBuffer slice(long[] array, int offset) {
        return LongBuffer.wrap(array).position(offset).slice();
    }

    public static FloatBuffer slice(float[] array, int offset) {
        return FloatBuffer.wrap(array).position(offset).slice();
    }

    public static DoubleBuffer slice(double[] array, int offset) {
        return DoubleBuffer.wrap(array).position(offset).slice();
    }
}
