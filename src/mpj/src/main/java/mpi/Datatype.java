package mpi;

import io.jccl.mpicore.Basic;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.TypeBacking;
import io.jccl.mpicore.TypeMap;
import java.util.Arrays;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the elements of a buffer are, and where they lie. All of a datatype's elements have one base type, which is that of the
 * array. Sizes, bounds and displacements count such elements.
 */
public class Datatype {
    /** MPJ Express's number for the base type. */
    public final int baseType;

    /** {@link #Size} if its elements lie in order with no gap, and otherwise 0. */
    final int plainSize;

    /** Null for {@link MPI#NULL}. */
    private final @Nullable TypeBacking backing;

    /** The type of the array's elements; null if it has none, as for a marker. */
    private final @Nullable Basic base;

    /** The predefined type that it is made of: the base, or a pair. */
    private final Basic element;

    /** The null datatype. */
    Datatype() {
        this.baseType = 0;
        this.plainSize = 0;
        this.backing = null;
        this.base = null;
        this.element = Basic.PACKED;
    }

    Datatype(int baseType, Basic base, Basic element) {
        this(baseType, base, element, element == Basic.PACKED ? base.map : element.map);
    }

    Datatype(int baseType, TypeMap marker) {
        this(baseType, null, Basic.PACKED, marker);
    }

    private Datatype(int baseType, @Nullable Basic base, Basic element, TypeMap map) {
        this.baseType = baseType;
        this.backing = new TypeBacking(map, true, base == null ? null : base.arrayClass());
        this.base = base;
        this.element = element;
        this.plainSize = map.isPlain() ? (int) Math.min(map.bytes / unitBytes(), Integer.MAX_VALUE) : 0;
    }

    /** {@return {@link #baseType}} */
    public int getType() {
        return baseType;
    }

    /** {@return the size in bytes of the base type} */
    public int getByteSize() {
        return unitBytes();
    }

    public int Extent() throws MPIException {
        return Ub() - Lb();
    }

    public int Size() throws MPIException {
        return measure(map -> map.bytes);
    }

    public int Lb() throws MPIException {
        return measure(map -> map.lower);
    }

    public int Ub() throws MPIException {
        return measure(map -> map.upper);
    }

    /** Does nothing: a datatype can be used as soon as it is made. */
    public void Commit() throws MPIException {}

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** The same as {@link #free}. */
    // The specification has it, and programs call it. The JVM ignores an empty one.
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> old.times(count));
    }

    /** The stride counts extents of the old type. */
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> old.vector(count, blocklength, stride, old.extent()));
    }

    /** The stride counts elements of the array. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> old.vector(count, blocklength, stride, oldtype.unitBytes()));
    }

    /** Displacements count extents of the old type. */
    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> TypeMap.blocks(blocklengths, displacements, old.extent(), _ -> old));
    }

    /** Displacements count elements of the array. */
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> TypeMap.blocks(blocklengths, displacements, oldtype.unitBytes(), _ -> old));
    }

    /** Displacements count elements of the array. The types have one base type, but for {@link MPI#LB} and {@link MPI#UB}. */
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
        return Errors.CALLS.local(() -> {
            int blocks = Fault.atLeast(blocklengths, 0, "blocklengths").length;
            Fault.unless(types != null && types.length >= blocks, ErrorClass.ARG, "each block needs a datatype");
            Datatype first = MPI.BYTE;
            boolean hasData = false;
            boolean isUniform = true;
            for (Datatype type : Arrays.copyOf(types, blocks)) {
                mapOf(type);
                if (type.base != null) {
                    first = hasData ? first : type;
                    hasData = true;
                    isUniform &= type.element == first.element;
                    Fault.unless(
                            type.base == first.base,
                            ErrorClass.TYPE,
                            "a struct's types have different base types, but its buffer is one array; use Pack, or MPI.OBJECT");
                }
            }
            TypeMap map = TypeMap.blocks(blocklengths, displacements, first.unitBytes(), i -> mapOf(types[i]));
            return new Datatype(first.baseType, first.base, isUniform ? first.element : first.base(), map);
        });
    }

    static @Nullable TypeBacking backing(@Nullable Datatype type) {
        return type == null ? null : type.backing;
    }

    static TypeMap mapOf(@Nullable Datatype type) {
        return TypeBacking.mapOf(backing(type));
    }

    static boolean holdsObjects(@Nullable Datatype type) {
        return type != null && type.base == Basic.OBJECT;
    }

    Basic base() {
        return base == null ? Basic.SIGNED_BYTE : base;
    }

    Basic element() {
        return element;
    }

    private int unitBytes() {
        return (int) base().map.bytes;
    }

    private int measure(ToLongFunction<TypeMap> bytes) {
        return Errors.CALLS.local(() -> Math.toIntExact(bytes.applyAsLong(mapOf(this)) / unitBytes()));
    }

    private static Datatype derive(Datatype old, UnaryOperator<TypeMap> change) {
        return Errors.CALLS.local(() -> {
            TypeMap map = change.apply(mapOf(old));
            return new Datatype(old.baseType, old.base, old.element, map);
        });
    }
}
