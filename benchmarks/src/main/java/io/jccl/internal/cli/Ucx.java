package io.jccl.internal.cli;

import io.jccl.internal.memory.Downcalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.NoSuchElementException;
import java.util.OptionalInt;

/** Asks the machine's UCX, if it has one, whether it was built for threads. If not, Open MPI silently does without it. */
final class Ucx {
    private static final long FIELD_MAX_THREAD_LEVEL = 1;
    private static final int THREAD_MODE_MULTI = 2;

    private Ucx() {}

    /** The highest of UCX's thread modes that it has; empty if there is no UCX, or one too old to say. */
    @SuppressWarnings("restricted")
    static OptionalInt threadMode() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment query =
                    SymbolLookup.libraryLookup("libucp.so.0", Arena.global()).findOrThrow("ucp_lib_query");
            MemorySegment attributes = arena.allocateFrom(ValueLayout.JAVA_LONG, FIELD_MAX_THREAD_LEVEL, 0);
            return (byte) Downcalls.call(query, attributes.address()) == 0
                    ? OptionalInt.of(attributes.get(ValueLayout.JAVA_INT, Long.BYTES))
                    : OptionalInt.empty();
        } catch (IllegalArgumentException | NoSuchElementException absent) {
            return OptionalInt.empty();
        }
    }

    static boolean hasThreads(int threadMode) {
        return threadMode >= THREAD_MODE_MULTI;
    }
}
