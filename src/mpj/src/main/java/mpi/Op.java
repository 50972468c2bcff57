package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.mpicore.Basic;
import io.jccl.mpicore.BuiltIn;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.OpBacking;
import io.jccl.mpicore.TypeMap;
import org.jspecify.annotations.Nullable;

/** What a reduction does: one of the constants of {@link MPI}, or a {@link User_function}. */
public class Op {
    private final @Nullable BuiltIn builtIn;
    private final @Nullable User_function function;
    private final boolean commutes;

    Op(BuiltIn builtIn) {
        this.builtIn = builtIn;
        this.function = null;
        this.commutes = true;
    }

    public Op(User_function function, boolean commute) throws MPIException {
        this.builtIn = null;
        this.function = Errors.CALLS.local(() -> Fault.present(function, ErrorClass.OP, "the op's function"));
        this.commutes = commute;
    }

    /** The code is for MPJ Express's own use, and makes no difference. */
    public Op(User_function function, boolean commute, int opCode) throws MPIException {
        this(function, commute);
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** The same as {@link #free}. */
    // The specification has it, and programs call it. The JVM ignores an empty one.
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    /** A predefined op applies to each element of a derived type. */
    static OpBacking on(@Nullable Op given, Datatype type) {
        Op op = Fault.present(given, ErrorClass.OP, "the op");
        TypeMap map = Datatype.mapOf(type);
        if (op.builtIn != null) {
            boolean takesPairs = op.builtIn == BuiltIn.MINLOC || op.builtIn == BuiltIn.MAXLOC;
            return new OpBacking.Predefined(
                    op.builtIn, takesPairs || type.element() == Basic.PACKED ? type.element() : type.base());
        }
        User_function function = requireNonNull(op.function);
        return OpBacking.User.onArrays(
                map,
                type.base(),
                op.commutes,
                (in, inOut, offset, count) -> function.Call(in, offset, inOut, offset, count, type));
    }

    static User_function functionOnObjects(@Nullable Op op) {
        User_function function = Fault.present(op, ErrorClass.OP, "the op").function;
        if (function == null) {
            throw new Fault(ErrorClass.OP, "no predefined op applies to MPI.OBJECT; give an op of your own");
        }
        return function;
    }
}
