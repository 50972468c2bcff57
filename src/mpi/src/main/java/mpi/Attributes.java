package mpi;

import io.jccl.Jccl;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What a program has attached to a communicator or a datatype: serialized copies, by key. */
record Attributes(Map<Integer, Object> copies) {
    private static final int FIRST_KEY = 12;
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_KEY);

    static int newKey() {
        return NEXT_KEY.getAndIncrement();
    }

    static int checkOwn(int key) {
        if (key < FIRST_KEY || key >= NEXT_KEY.get()) {
            throw new Fault(ErrorClass.KEYVAL, "the key " + key + " did not come from createKeyval");
        }
        return key;
    }

    /** Null for any other key. */
    static @Nullable Object predefined(int key) throws MPIException {
        return switch (key) {
            case MPI.TAG_UB -> Integer.valueOf(Integer.MAX_VALUE);
            case MPI.HOST -> Integer.valueOf(MPI.PROC_NULL);
            case MPI.IO -> Integer.valueOf(MPI.ANY_SOURCE);
            case MPI.WTIME_IS_GLOBAL -> (Object) false;
            case MPI.APPNUM -> Integer.valueOf(Jccl.appNumber());
            case MPI.LASTUSEDCODE -> Integer.valueOf(MPI.ERR_LASTCODE);
            case MPI.UNIVERSE_SIZE -> Integer.valueOf(MPI.COMM_WORLD.getSize());
            default -> null;
        };
    }

    static String objectName(@Nullable String name) {
        String given = Fault.present(name, ErrorClass.ARG, "the name");
        return given.substring(0, Math.min(given.length(), MPI.MAX_OBJECT_NAME - 1));
    }

    Attributes set(int key, byte[] copy) {
        copies.put(checkOwn(key), copy);
        return this;
    }

    Optional<byte[]> get(int key) {
        return Optional.ofNullable((byte[]) copies.get(key >= 0 && key < FIRST_KEY ? key : checkOwn(key)));
    }

    Attributes delete(int key) {
        Fault.unless(copies.remove(checkOwn(key)) != null, ErrorClass.OTHER, "the attribute is not set");
        return this;
    }
}
