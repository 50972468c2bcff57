package mpi;

import io.jccl.mpicore.Calls;
import io.jccl.mpicore.CommBacking;
import java.lang.reflect.Field;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a call's body, and turns what goes wrong in it into this dialect's exception. */
final class Errors extends Calls<MPIException> {
    static final Errors CALLS = new Errors();

    /** What may throw MPI's checked exception. */
    interface Checked<T> {
        T get() throws MPIException;
    }

    private Errors() {}

    @Override
    protected MPIException exception(int errorCode, String message) {
        return new MPIException(errorCode, errorCode, message);
    }

    static <T extends @Nullable Object> T get(@Nullable Comm comm, Function<CommBacking, T> body) throws MPIException {
        return CALLS.get(comm == null ? null : comm.backing, body);
    }

    /** For a call that has no communicator, and so has the handler of {@code COMM_WORLD}. */
    static <T extends @Nullable Object> T get(Supplier<T> body) throws MPIException {
        CALLS.check();
        return CALLS.local(body);
    }

    static void run(Runnable body) throws MPIException {
        run(MPI.COMM_WORLD, _ -> body.run());
    }

    static void run(@Nullable Comm comm, Consumer<CommBacking> body) throws MPIException {
        get(comm, own -> {
            body.accept(own);
            return own;
        });
    }

    static <T> T unchecked(Checked<T> body) {
        try {
            return body.get();
        } catch (MPIException failure) {
            throw new IllegalStateException(failure.getMessage(), failure);
        }
    }

    static String nameOf(int errorClass) {
        for (Field field : MPI.class.getFields()) {
            try {
                if (field.getName().startsWith("ERR_") && field.getInt(null) == errorClass) {
                    return "MPI_" + field.getName();
                }
            } catch (IllegalAccessException impossible) {
                throw new LinkageError("a public field cannot be read", impossible);
            }
        }
        return "error " + errorClass;
    }
}
