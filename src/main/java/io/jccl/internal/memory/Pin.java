package io.jccl.internal.memory;

import io.jccl.api.JcclException;
import io.jccl.internal.jit.OutOfLine;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps arenas open while some work runs, so that the work may use addresses: a thread that tries to close one gets an
 * exception.
 *
 * <p>The JDK holds an arena open only for as long as a downcall's handle runs. A handle that returns a struct asks its
 * allocator for room while it does, so the work is done there. Unlike an upcall, that leaves no native frame on the stack.
 */
public abstract class Pin implements SegmentAllocator {
    private static final ValueLayout INT = ValueLayout.JAVA_INT;
    private static final int MAX_ARENAS = 8192;
    private static final int MAX_ARENAS_IN_PAIRS = 8;

    /**
     * The memory of each thread's waiting calls that only that thread could close. It needs no pin until the thread runs a
     * user's op, which may be that of any call on any communicator.
     */
    private static final ThreadLocal<List<Region>> CONFINED = ThreadLocal.withInitial(ArrayList::new);

    /** A class of its own, so that it is linked only when it is needed. */
    private static final class Holder {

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

    /** The same with many more arguments, taken from an array. Each level of pins takes stack, so many arenas need few levels. */
    private static final class WideHolder {
        static final int ARENAS = 64;

        @SuppressWarnings("restricted")
        static final MethodHandle DIV = Linker.nativeLinker()
                .downcallHandle(
                        Downcalls.function("div"),
                        FunctionDescriptor.of(MemoryLayout.structLayout(INT, INT), INT, INT)
                                .appendArgumentLayouts(Collections.nCopies(ARENAS, ValueLayout.ADDRESS)
                                        .toArray(new MemoryLayout[0])))
                .asSpreader(MemorySegment[].class, ARENAS);
    }

    private @Nullable MemorySegment quotient;
    private boolean began;

    /** The work. */
    protected abstract void runPinned();

    /** Runs the work of a call that waits, or returns false if one of the operands' arenas is closed already. */
    public final boolean runKeepingOpen(Region first, Region second) {
        if (first.isShared() && second.isShared()) {
            return runHolding(first, second);
        }
        List<Region> confined = CONFINED.get();
        int others = confined.size();
        try {
            confined.add(first);
            confined.add(second);
            if (first.isShared() || second.isShared()) {
                return runHolding(first, second);
            }
            runPinned();
            return true;
        } finally {
            keepFirst(confined, others);
        }
    }

    /** The same for a group. It throws if an arena is closed already. */
    public static void runKeepingOpen(List<Region> shared, List<Region> confined, Runnable work) {
        List<Region> ofThread = CONFINED.get();
        int others = ofThread.size();
        try {
            ofThread.addAll(confined);
            runHolding(shared, work);
        } finally {
            keepFirst(ofThread, others);
        }
    }

    /** Whether this thread may run a user's op without {@link #runUsersOp}. */
    public static boolean isNothingConfined() {
        return CONFINED.get().isEmpty();
    }

    /** Runs a user's op while the confined arenas of this thread's waiting calls are held. */
    public static void runUsersOp(Runnable op) {
        Map<MemorySegment.Scope, Region> byScope = new HashMap<>();
        for (Region memory : CONFINED.get()) {
            for (Region arena : memory.arenas()) {
                if (!arena.isShared() && arena.isAlive()) {
                    byScope.put(arena.segment().scope(), arena);
                }
            }
        }
        if (byScope.size() > MAX_ARENAS) {
            throw new JcclException(
                    "a user's op can run beside " + MAX_ARENAS + " confined arenas, and this thread's calls use "
                            + byScope.size() + "; allocate from fewer arenas, or from shared ones");
        }
        runHolding(List.copyOf(byScope.values()), op);
    }

    private static void keepFirst(List<Region> regions, int kept) {
        while (regions.size() > kept) {
            regions.removeLast();
        }
    }

    private static void runHolding(List<Region> arenas, Runnable work) {
        if (arenas.isEmpty()) {
            work.run();
            return;
        }
        int held = Math.min(arenas.size(), arenas.size() > MAX_ARENAS_IN_PAIRS ? WideHolder.ARENAS : 2);
        Pin rest = new Pin() {
            @Override
            protected void runPinned() {
                Pin.runHolding(arenas.subList(held, arenas.size()), work);
            }
        };
        MemorySegment[] many = held <= 2 ? null : new MemorySegment[WideHolder.ARENAS];
        if (many != null) {
            Arrays.setAll(many, i -> arenas.get(i % held).segment());
        }
        if (!rest.hold(closable(arenas.getFirst()), closable(arenas.get(held - 1)), many)) {
            throw Reachability.closedArena("a span");
        }
    }

    private boolean runHolding(Region first, Region second) {
        return hold(closable(first), closable(second), null);
    }

    /** Runs the work, holding two arenas or else {@code many}. Returns false if one is closed already. */
    @OutOfLine
    private boolean hold(MemorySegment first, MemorySegment second, MemorySegment @Nullable [] many) {
        began = false;
        try {
            if (many == null) {
                MemorySegment _ = (MemorySegment) Holder.DIV.invokeExact((SegmentAllocator) this, 0, 1, first, second);
            } else {
                MemorySegment _ = (MemorySegment) WideHolder.DIV.invokeExact((SegmentAllocator) this, 0, 1, many);
            }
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
