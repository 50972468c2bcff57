package io.jccl.internal.transport;

import io.jccl.internal.memory.Downcalls;
import java.lang.foreign.Arena;

/**
 * Keeps MPI's network libraries away from the JVM's signals. UCX and PSM take over SIGSEGV as they load, and HotSpot
 * raises it on purpose, at safepoints and null checks.
 */
public final class Signals {
    private Signals() {}

    /** Must run before MPI loads. Variables that the user has set are left alone. */
    public static void protect() {
        setIfUnset("UCX_ERROR_SIGNALS", "");
        setIfUnset("IPATH_NO_BACKTRACE", "1");
        setIfUnset("HFI_NO_BACKTRACE", "1");
    }

    private static void setIfUnset(String name, String value) {
        if (System.getenv(name) == null) {
            try (Arena arena = Arena.ofConfined()) {
                Downcalls.call(
                        Downcalls.function("setenv"),
                        arena.allocateFrom(name).address(),
                        arena.allocateFrom(value).address(),
                        0);
            }
        }
    }
}
