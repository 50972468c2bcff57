package io.jccl.internal.transport.ffm;

import io.jccl.internal.log.Log;
import io.jccl.internal.memory.Downcalls;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * Runs an action at the start of {@code MPI_Finalize}. The standard has that call first delete the attributes of {@code
 * MPI_COMM_SELF}, so the action is such an attribute's delete callback.
 */
final class FinalizeCallback {
    private static final int MPI_SUCCESS = 0;

    private final Runnable action;

    private FinalizeCallback(Runnable action) {
        this.action = action;
    }

    static void add(MpiLibrary library, Runnable action) {
        long callback = new FinalizeCallback(action).address();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocate(ValueLayout.JAVA_INT);
            library.check(Downcalls.call(
                    library.function("MPI_Comm_create_keyval"),
                    nullCopy(library),
                    callback,
                    key.address(),
                    0,
                    0,
                    0,
                    0));
            library.check(Downcalls.call(
                    library.function("MPI_Comm_set_attr"),
                    library.handle(Abi.Handle.COMM_SELF),
                    key.get(ValueLayout.JAVA_INT, 0),
                    0));
        }
    }

    /** {@code MPI_COMM_NULL_COPY_FN}, so that a duplicate does not inherit the attribute. */
    private static long nullCopy(MpiLibrary library) {
        return library.abi() == Abi.OPEN_MPI
                ? library.function("OMPI_C_MPI_COMM_NULL_COPY_FN").address()
                : 0;
    }

    /**
     * The address of a C function that calls {@link #onDelete}. It ignores MPI's arguments, which is safe for the
     * reason that {@link Downcalls} gives.
     */
    @SuppressWarnings("restricted")
    private long address() {
        FunctionDescriptor returnsInt = FunctionDescriptor.of(ValueLayout.JAVA_INT);
        try {
            MethodHandle target = MethodHandles.lookup().bind(this, "onDelete", returnsInt.toMethodType());
            return Linker.nativeLinker()
                    .upcallStub(target, returnsInt, Arena.global())
                    .address();
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("onDelete is missing", impossible);
        }
    }

    // An exception that reached C would crash the JVM.
    int onDelete() {
        try {
            action.run();
        } catch (RuntimeException | Error thrown) {
            Log.warn("jccl could not finish its work before MPI ended: " + thrown);
        }
        return MPI_SUCCESS;
    }
}
