package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Combiner;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** What a reduction does: one of the constants of {@link MPI}, or a {@link UserFunction}. */
public final class Op implements Freeable {
    private static final long USER = -1;

    /** Null for a predefined op. */
    protected final @Nullable UserFunction uf;

    /** 0 once it has been freed. */
    protected long handle;

    private final @Nullable BuiltIn builtIn;
    private final boolean commutes;
    private @Nullable Datatype datatype;

    /** The predefined op of this number, from 1. */
    protected Op(int number) {
        uf = null;
        handle = number;
        builtIn = BuiltIn.values()[number - 1];
        commutes = true;
    }

    public Op(UserFunction function, boolean commute) {
        uf = function;
        handle = USER;
        builtIn = null;
        commutes = commute;
    }

    /** Sets the datatype for {@link #call}. */
    protected void setDatatype(Datatype type) {
        datatype = type;
    }

    /** Applies the user's function to two buffers, or two arrays. */
    protected void call(Object in, Object inOut, int count) throws MPIException {
        if (in instanceof ByteBuffer inBytes && inOut instanceof ByteBuffer inOutBytes) {
            requireNonNull(uf).call(inBytes, inOutBytes, count, requireNonNull(datatype));
        } else {
            requireNonNull(uf).call(in, inOut, count, requireNonNull(datatype));
        }
    }

    public boolean isCommutative() {
        return commutes;
    }

    @Override
    public void free() throws MPIException {
        Errors.run(() -> Fault.unless(builtIn == null, MPI.ERR_OP, "a predefined op cannot be freed"));
        handle = 0;
    }

    public boolean isNull() {
        return handle == 0;
    }

    /** Returns jccl's op, for records of a given number of elements of the datatype. */
    ReduceOp reduceOp(Datatype type, int recordCount) {
        ReduceOp kernel = builtIn == null ? null : builtIn.kernel(type);
        if (kernel != null) {
            return kernel;
        }
        ReduceOp custom = ReduceOp.of(
                type.map.type,
                Math.toIntExact(Math.max(1, recordCount * type.map.bytes / type.map.type.byteSize())),
                combiner(type));
        return commutes ? custom.asCommutative() : custom;
    }

    /** The name of a predefined op that runs as a combiner; otherwise null. */
    @Nullable
    String label(Datatype type) {
        return builtIn == null || builtIn.kernel(type) != null ? null : builtIn.name();
    }

    Combiner combiner(Datatype type) {
        Fault.unless(!isNull(), MPI.ERR_OP, "the op has been freed");
        if (builtIn != null) {
            // This throws if the op does not apply to the type.
            ReduceOp _ = builtIn.kernel(type);
            return (left, right) -> builtIn.combine(type, left, right);
        }
        UserFunction function = Fault.present(uf, MPI.ERR_OP, "the op's function");
        return (left, right) -> apply(function, type, left, right);
    }

    /** The function wants its operands laid out as the datatype says, and leaves its result on the right. */
    private static void apply(UserFunction function, Datatype type, MemorySegment left, MemorySegment right) {
        TypeMap map = type.map;
        int count = map.bytes == 0 ? 0 : (int) (left.byteSize() / map.bytes);
        ByteBuffer in = laidOut(map, count, left);
        ByteBuffer inOut = laidOut(map, count, right);
        Errors.unchecked(() -> {
            function.call(in, inOut, count, type);
            return inOut;
        });
        (map.isPlain() ? Span.of(right, map.type) : Views.at(map, inOut, 0, count)).copyTo(Span.of(left, map.type));
    }

    private static ByteBuffer laidOut(TypeMap map, int count, MemorySegment packed) {
        if (map.isPlain()) {
            return packed.asByteBuffer().order(ByteOrder.nativeOrder());
        }
        TypeMap all = map.times(count);
        int before = (int) Math.max(0, -all.trueLower);
        ByteBuffer buffer = MPI.slice(
                new byte[Math.toIntExact(before + Math.max(0, Math.max(all.trueUpper, count * map.extent())))], before);
        Span.of(packed, map.type).copyTo(Views.at(map, buffer, 0, count));
        return buffer;
    }
}
