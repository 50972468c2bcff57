package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.mpicore.Basic;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.TypeBacking;
import io.jccl.mpicore.TypeMap;
import java.nio.Buffer;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the elements of a buffer are, and where they lie. Bounds, extents and sizes are reported in elements of the type that
 * it is built on: in bytes for a struct or a pair, and in parts for a complex number.
 */
public final class Datatype implements Freeable, Cloneable {
    protected static final int NULL = 0;
    protected static final int BYTE = 1;
    protected static final int CHAR = 2;
    protected static final int SHORT = 3;
    protected static final int BOOLEAN = 4;
    protected static final int INT = 5;
    protected static final int LONG = 6;
    protected static final int FLOAT = 7;
    protected static final int DOUBLE = 8;
    protected static final int PACKED = 9;
    protected static final int INT2 = 10;
    protected static final int SHORT_INT = 11;
    protected static final int LONG_INT = 12;
    protected static final int FLOAT_INT = 13;
    protected static final int DOUBLE_INT = 14;
    protected static final int FLOAT_COMPLEX = 15;
    protected static final int DOUBLE_COMPLEX = 16;

    private static final long DERIVED = -1;
    private static final List<String> NAMES = List.of(
            "DATATYPE_NULL UINT8_T UINT16_T INT16_T UINT8_T INT32_T INT64_T FLOAT DOUBLE PACKED 2INT SHORT_INT LONG_INT FLOAT_INT DOUBLE_INT C_COMPLEX C_DOUBLE_COMPLEX"
                    .split(" ", -1));

    /** For a predefined type or its duplicate, which of the constants above it is. */
    protected long handle;

    /** The primitive that it is built on, and that one's size. */
    protected int baseType;

    protected int baseSize;

    /** Null if the datatype is. */
    private @Nullable TypeBacking backing;

    /** Kept when it is freed, for a user's op that is still running. */
    TypeMap map = TypeMap.EMPTY;

    private final Attributes attributes = new Attributes(new ConcurrentHashMap<>());
    private String name = "";
    private boolean predefined;

    /** The null datatype. */
    protected Datatype() {}

    Datatype(TypeMap map, int baseType, boolean committed) {
        this.handle = DERIVED;
        this.map = map;
        this.baseType = baseType;
        this.baseSize = (int) basicOf(baseType).map.bytes;
        this.backing = new TypeBacking(map, committed, null);
    }

    static Datatype predefined(int type) {
        Datatype datatype = new Datatype();
        datatype.setBasic(type);
        return datatype;
    }

    /** Makes this the predefined type of that number. */
    protected void setBasic(int type) {
        handle = type;
        map = basicOf(type).map;
        baseType = type == FLOAT_COMPLEX ? FLOAT : type == DOUBLE_COMPLEX ? DOUBLE : type >= INT2 ? BYTE : type;
        baseSize = (int) basicOf(baseType).map.bytes;
        name = "MPI_" + NAMES.get(type);
        backing = type == NULL ? null : new TypeBacking(map, true, null);
        predefined = true;
    }

    /** The same, as if it were built on {@code base}. */
    protected void setBasic(int type, Datatype base) {
        setBasic(type);
        baseType = base.baseType;
        baseSize = base.baseSize;
    }

    public int getLb() throws MPIException {
        return inElements(map.lower);
    }

    public int getExtent() throws MPIException {
        return inElements(map.extent());
    }

    public int getTrueLb() throws MPIException {
        return inElements(map.trueLower);
    }

    public int getTrueExtent() throws MPIException {
        return inElements(map.trueUpper - map.trueLower);
    }

    public int getSize() throws MPIException {
        return inElements(map.bytes);
    }

    public void commit() throws MPIException {
        Errors.get(() -> mapOf(this));
        requireNonNull(backing).committed = true;
    }

    /** Makes this datatype null. Pending calls, and datatypes derived from it, are not affected. */
    @Override
    public void free() throws MPIException {
        Errors.run(() -> Fault.unless(
                !isNull() && !predefined, ErrorClass.TYPE, "the datatype is null, predefined or has been freed"));
        handle = NULL;
        backing = null;
    }

    public boolean isNull() {
        return handle == NULL;
    }

    @Override
    public Datatype clone() {
        return Errors.unchecked(this::dup);
    }

    public Datatype dup() throws MPIException {
        Datatype copy = derive(this, same -> same);
        copy.handle = handle;
        requireNonNull(copy.backing).committed = requireNonNull(backing).committed;
        copy.name = Attributes.objectName("Dup " + name);
        copy.attributes.copies().putAll(attributes.copies());
        return copy;
    }

    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return derive(oldType, old -> old.times(count));
    }

    /** The stride counts extents of the old type. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, old -> old.vector(count, blockLength, stride, old.extent()));
    }

    /** The stride is in bytes. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, old -> old.vector(count, blockLength, stride, 1));
    }

    /** Displacements count extents of the old type. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(oldType, old -> TypeMap.blocks(blockLengths, displacements, old.extent(), _ -> old));
    }

    /** Displacements are in bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(oldType, old -> TypeMap.blocks(blockLengths, displacements, 1, _ -> old));
    }

    /** Displacements are in bytes. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return derive(
                MPI.BYTE,
                _ -> TypeMap.blocks(blockLengths, displacements, 1, i -> mapOf(i < types.length ? types[i] : null)));
    }

    /** The bound and the extent are in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return derive(oldType, old -> old.resized(lb, extent));
    }

    public void setName(String newName) throws MPIException {
        name = Errors.get(() -> Attributes.objectName(newName));
    }

    public String getName() throws MPIException {
        return name;
    }

    public static int createKeyval() throws MPIException {
        return Comm.createKeyval();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Comm.freeKeyval(keyval);
    }

    public void setAttr(int keyval, Object value) throws MPIException {
        byte[] copy = MPI.attrSet(value);
        Errors.get(() -> attributes.set(keyval, copy));
    }

    /** {@return a copy of the attribute, or null if it is not set} */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return MPI.attrGet(Errors.get(() -> attributes.get(keyval)).orElse(null));
    }

    public void deleteAttr(int keyval) throws MPIException {
        Errors.get(() -> attributes.delete(keyval));
    }

    /** {@return how many bytes into its array a heap buffer of this type's elements starts} */
    protected int getOffset(Object buffer) {
        return baseSize * ((Buffer) buffer).arrayOffset();
    }

    static @Nullable TypeBacking backing(@Nullable Datatype type) {
        return type == null ? null : type.backing;
    }

    static @Nullable TypeBacking[] backings(Datatype @Nullable [] types) {
        return types == null
                ? new TypeBacking[0]
                : Stream.of(types).map(Datatype::backing).toArray(TypeBacking[]::new);
    }

    static TypeMap mapOf(@Nullable Datatype type) {
        return TypeBacking.mapOf(backing(type));
    }

    private int inElements(long bytes) throws MPIException {
        Errors.get(() -> mapOf(this));
        return bytes / baseSize > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) (bytes / baseSize);
    }

    private static Datatype derive(Datatype oldType, UnaryOperator<TypeMap> change) throws MPIException {
        return Errors.get(() -> new Datatype(change.apply(mapOf(oldType)), oldType.baseType, false));
    }

    /** For one of the constants above. A derived type is opaque to the predefined ops, as packed data is. */
    static Basic basicOf(long type) {
        return switch ((int) type) {
            case BYTE -> Basic.BYTE;
            case CHAR -> Basic.CHAR;
            case SHORT -> Basic.SHORT;
            case BOOLEAN -> Basic.BOOLEAN;
            case INT -> Basic.INT;
            case LONG -> Basic.LONG;
            case FLOAT -> Basic.FLOAT;
            case DOUBLE -> Basic.DOUBLE;
            case INT2 -> Basic.INT2;
            case SHORT_INT -> Basic.SHORT_INT;
            case LONG_INT -> Basic.LONG_INT;
            case FLOAT_INT -> Basic.FLOAT_INT;
            case DOUBLE_INT -> Basic.DOUBLE_INT;
            case FLOAT_COMPLEX -> Basic.FLOAT_COMPLEX;
            case DOUBLE_COMPLEX -> Basic.DOUBLE_COMPLEX;
            default -> Basic.PACKED;
        };
    }
}
