package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps arenas open while some work runs, so that the work may use addresses: a thread that tries to close one gets an exception.
 *
 * <p>The JDK keeps a segment's arena open for as long as a downcall that was given the segment runs. So a pin is a downcall to an
 * upcall stub, which runs the work. That costs too much for a short call, and would tie a virtual thread to its carrier, so those
 * use checked copies instead.
 */
public abstract class Pin {
    private static final long MAX_CHECKED_BYTES = 16 << 10;

    /** A checked reduction copies its operands into tiles and its result out, so a pin pays sooner. */
    private static final long MAX_CHECKED_REDUCED_BYTES = 2 << 10;

    private static final int MAX_ARENAS = 8192;
    private static final int MAX_ARENAS_IN_PAIRS = 8;

    /** More stack than lies between a downcall and {@link #onUpcall}. */
    private static final int PROBED_FRAMES = 256;

    /**
     * The memory of each thread's waiting calls that only that thread could close. It needs no pin until the thread runs a user's op,
     * which may be that of any call on any communicator.
     */
    private static final ThreadLocal<List<Region>> CONFINED = ThreadLocal.withInitial(ArrayList::new);

    /** The pin whose upcall each thread is about to enter. */
    private static final ThreadLocal<@Nullable Pin> ENTERING = new ThreadLocal<>();

    /** A class of its own, so that it is linked only when it is needed. */
    private static final class TwoArenas {
        static final MemorySegment UPCALL = upcallStub();
        static final MethodHandle HOLD = downcall(2);
    }

    /** Each level of pins takes stack, so many arenas are held by few levels. */
    private static final class ManyArenas {
        static final int ARENAS = 64;
        static final MethodHandle HOLD = downcall(ARENAS).asSpreader(MemorySegment[].class, ARENAS);
    }

    /** What the work threw. Thrown out of an upcall, it would end the JVM. */
    private @Nullable Throwable thrown;

    /** The work. */
    protected abstract void runPinned();

    /** Whether this thread may wait under a pin. */
    public static boolean isPossible() {
        return !Thread.currentThread().isVirtual();
    }

    /** How a call that waits is to reach an operand: by address, or else by checked copies. */
    public static Region reach(Region memory) {
        return reach(memory, memory.bytes() > MAX_CHECKED_BYTES);
    }

    /** The same for a reduction, whose two operands go the same way. */
    public static Region reachToReduce(Region memory, Region other) {
        return reach(memory, Math.max(memory.bytes(), other.bytes()) > MAX_CHECKED_REDUCED_BYTES);
    }

    private static Region reach(Region memory, boolean pinPays) {
        return memory.isShared() && !(pinPays && isPossible()) ? memory.unattended() : memory;
    }

    /** Runs the work of a call that waits, on operands from {@link #reach}. It throws if an arena is closed already. */
    public final void runKeepingOpen(Region first, Region second) {
        if (first.isClosable() || second.isClosable()) {
            runOnClosable(first, second);
        } else {
            runPinned();
        }
    }

    private void runOnClosable(Region first, Region second) {
        List<Region> confined = CONFINED.get();
        int others = confined.size();
        try {
            confined.add(first);
            confined.add(second);
            if (!(first.isShared() && first.isAddressable()) && !(second.isShared() && second.isAddressable())) {
                runPinned();
            } else if (!hold(closable(first), closable(second), null)) {
                throw Reachability.closedArena("a span");
            }
        } finally {
            keepFirst(confined, others);
        }
    }

    /** The same for a group. */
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

    /**
     * Runs the wait of a call that uses checked copies. That is safe without a pin, but with one a mistaken {@code close} throws,
     * instead of failing the call.
     */
    public static void runWhileWaiting(Region first, Region second, Runnable wait) {
        boolean held = isPossible()
                && (first.isShared() || second.isShared())
                && of(wait).hold(closable(first), closable(second), null);
        if (!held) {
            wait.run();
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

    private static Pin of(Runnable work) {
        return new Pin() {
            @Override
            protected void runPinned() {
                work.run();
            }
        };
    }

    private static void runHolding(List<Region> arenas, Runnable work) {
        if (arenas.isEmpty()) {
            work.run();
            return;
        }
        int held = Math.min(arenas.size(), arenas.size() > MAX_ARENAS_IN_PAIRS ? ManyArenas.ARENAS : 2);
        Pin rest = of(() -> runHolding(arenas.subList(held, arenas.size()), work));
        MemorySegment[] many = held <= 2 ? null : new MemorySegment[ManyArenas.ARENAS];
        if (many != null) {
            Arrays.setAll(many, i -> arenas.get(i % held).segment());
        }
        if (!rest.hold(closable(arenas.getFirst()), closable(arenas.get(held - 1)), many)) {
            throw Reachability.closedArena("a span");
        }
    }

    /** Runs the work, holding two arenas or else {@code many}. Returns false if one is closed already. */
    private boolean hold(MemorySegment first, MemorySegment second, MemorySegment @Nullable [] many) {
        // A stack that overflowed on the way into the upcall would end the JVM, so it must overflow here.
        var _ = descend(PROBED_FRAMES);
        ENTERING.set(this);
        try {
            if (many == null) {
                TwoArenas.HOLD.invokeExact(TwoArenas.UPCALL, first, second);
            } else {
                ManyArenas.HOLD.invokeExact(TwoArenas.UPCALL, many);
            }
        } catch (IllegalStateException closed) {
            return false;
        } catch (Throwable other) {
            thrown = other;
        } finally {
            ENTERING.set(null);
        }
        Throwable failure = thrown;
        thrown = null;
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw failure instanceof RuntimeException unchecked ? unchecked : new UndeclaredThrowableException(failure);
        }
        return true;
    }

    private static int descend(int frames) {
        return frames == 0 ? 0 : descend(frames - 1) + 1;
    }

    @SuppressWarnings("UnusedMethod") // The stub calls it.
    private static void onUpcall() {
        Pin pin = requireNonNull(ENTERING.get());
        try {
            pin.runPinned();
        } catch (Throwable failure) {
            pin.thrown = failure;
        }
    }

    /** As {@link Downcalls} explains, the stub may ignore the segments that it is passed. */
    private static MemorySegment upcallStub() {
        try {
            MethodHandle target =
                    MethodHandles.lookup().findStatic(Pin.class, "onUpcall", MethodType.methodType(void.class));
            return Linker.nativeLinker().upcallStub(target, FunctionDescriptor.ofVoid(), Arena.global());
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("a pin cannot find its own upcall", impossible);
        }
    }

    private static MethodHandle downcall(int segments) {
        MemoryLayout[] arguments = new MemoryLayout[segments];
        Arrays.fill(arguments, ValueLayout.ADDRESS);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.ofVoid(arguments));
    }

    private static MemorySegment closable(Region region) {
        return region.isClosable() && region.isContiguous() ? region.segment() : MemorySegment.NULL;
    }
}
