package io.jccl.internal.memory;

import io.jccl.internal.jit.OutOfLine;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps arenas open while some work runs, so that the work may use addresses: a thread that tries to close one gets an
 * exception.
 *
 * <p>The JDK holds an arena open only for as long as a downcall's handle runs. A handle that returns a struct asks its
 * allocator for room while it does, so the work is done there. Unlike an upcall, that leaves no native frame on the stack.
 */
public abstract class Pin implements SegmentAllocator {
    /** A class of its own, so that it is linked only when it is needed. */
    private static final class Holder {
        private static final ValueLayout INT = ValueLayout.JAVA_INT;

        /** The C library's {@code div}, which ignores the arguments after its two. */
        @SuppressWarnings("restricted")
        static final MethodHandle DIV = Linker.nativeLinker()
                .downcallHandle(
                        Downcalls.function("div"),
                        FunctionDescriptor.of(
                                MemoryLayout.structLayout(INT, INT),
                                INT,
                                INT,
                                ValueLayout.ADDRESS,
                                ValueLayout.ADDRESS));
    }

    private @Nullable MemorySegment quotient;
    private boolean began;

    /** The work. */
    protected abstract void runPinned();

    /** Runs work while all of these arenas are held. It throws if one is closed already. */
    public static void runHolding(List<Region> arenas, Runnable work) {
        if (arenas.isEmpty()) {
            work.run();
            return;
        }
        int held = Math.min(2, arenas.size());
        Pin rest = new Pin() {
            @Override
            protected void runPinned() {
                Pin.runHolding(arenas.subList(held, arenas.size()), work);
            }
        };
        if (!rest.runHolding(arenas.getFirst(), arenas.get(held - 1))) {
            throw Reachability.closedArena("a span");
        }
    }

    /** The confined arenas of a call's operands. A user's op may run on their thread, and so could close them. */
    public static List<Region> confinedArenas(Region input, Region output) {
        return Stream.concat(input.arenas().stream(), output.arenas().stream())
                .filter(arena -> !arena.isShared())
                .toList();
    }

    /** Runs the work, or returns false if one of the arenas is closed already. */
    @OutOfLine
    public final boolean runHolding(Region first, Region second) {
        began = false;
        try {
            MemorySegment _ = (MemorySegment)
                    Holder.DIV.invokeExact((SegmentAllocator) this, 0, 1, closable(first), closable(second));
            return true;
        } catch (RuntimeException | Error thrown) {
            if (!began && thrown instanceof IllegalStateException) {
                return false;
            }
            throw thrown;
        } catch (Throwable impossible) {
            throw new LinkageError("a C function threw", impossible);
        }
    }

    @Override
    public final MemorySegment allocate(long byteSize, long byteAlignment) {
        if (quotient == null) {
            quotient = MemorySegment.ofArray(new long[1]);
        }
        began = true;
        runPinned();
        return quotient;
    }

    private static MemorySegment closable(Region region) {
        return region.isClosable() && region.isContiguous() ? region.segment() : MemorySegment.NULL;
    }
}
