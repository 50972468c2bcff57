package io.jccl.internal.bench.ffm;

import io.jccl.internal.memory.Downcalls;
import io.jccl.internal.transport.ffm.MpiLibrary;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;

/** Binds a call of libmpi to its arguments. Short ones go through the very handle that the library's own do. */
final class NativeCall {
    private static final int NARROW_ARITY = 7;
    private static final int WIDE_ARITY = 12;

    @SuppressWarnings("restricted")
    private static final MethodHandle WIDE = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    ValueLayout.JAVA_INT,
                    Collections.nCopies(WIDE_ARITY, ValueLayout.JAVA_LONG).toArray(ValueLayout[]::new)))
            .asSpreader(long[].class, WIDE_ARITY);

    private NativeCall() {}

    static Runnable of(MpiLibrary library, String name, long... arguments) {
        MemorySegment function = library.function(name);
        long[] all = Arrays.copyOf(arguments, WIDE_ARITY);
        if (arguments.length <= NARROW_ARITY) {
            return () ->
                    library.check(Downcalls.call(function, all[0], all[1], all[2], all[3], all[4], all[5], all[6]));
        }
        return () -> library.check(callWide(function, all));
    }

    private static int callWide(MemorySegment function, long[] arguments) {
        try {
            return (int) WIDE.invokeExact(function, arguments);
        } catch (Throwable impossible) {
            throw new LinkageError("a C function threw", impossible);
        }
    }
}
