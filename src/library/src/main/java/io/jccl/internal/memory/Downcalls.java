package io.jccl.internal.memory;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Calls C functions whose arguments are all integers or pointers.
 *
 * <p>One handle serves them all, as each takes tens of milliseconds to link in a cold JVM. That is sound on 64-bit
 * Linux: every such argument has a register or stack slot of its own, and a callee ignores those it does not declare.
 * A caller narrows an {@code int} result by casting.
 */
public final class Downcalls {
    private static final ValueLayout WORD = ValueLayout.JAVA_LONG;

    @SuppressWarnings("restricted")
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD));

    private Downcalls() {}

    /** A function of the C library. */
    public static MemorySegment function(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    public static long call(MemorySegment function, long a) {
        return call(function, a, 0, 0, 0, 0, 0, 0);
    }

    public static long call(MemorySegment function, long a, long b) {
        return call(function, a, b, 0, 0, 0, 0, 0);
    }

    public static long call(MemorySegment function, long a, long b, long c) {
        return call(function, a, b, c, 0, 0, 0, 0);
    }

    public static long call(MemorySegment function, long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f, g);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new LinkageError("a C function threw", impossible);
        }
    }
}
