package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.mpicore.BuiltIn;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.OpBacking;
import io.jccl.mpicore.TypeMap;
import java.nio.ByteBuffer;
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
        Errors.run(() -> Fault.unless(builtIn == null, ErrorClass.OP, "a predefined op cannot be freed"));
        handle = 0;
    }

    public boolean isNull() {
        return handle == 0;
    }

    static OpBacking on(@Nullable Op given, Datatype type) {
        Op op = Fault.present(given, ErrorClass.OP, "the op");
        TypeMap map = Datatype.mapOf(type);
        if (op.builtIn != null) {
            return new OpBacking.Predefined(op.builtIn, Datatype.basicOf(type.handle));
        }
        Fault.unless(!op.isNull(), ErrorClass.OP, "the op has been freed");
        UserFunction function = Fault.present(op.uf, ErrorClass.OP, "the op's function");
        return OpBacking.User.onBuffers(
                map,
                op.commutes,
                (in, inOut, count) -> Errors.unchecked(() -> {
                    function.call(in, inOut, count, type);
                    return inOut;
                }));
    }
}
