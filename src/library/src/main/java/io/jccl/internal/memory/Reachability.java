package io.jccl.internal.memory;

/** The checks that a span's memory can be used. Each failure names the argument and the cure. */
public final class Reachability {
    private Reachability() {}

    /**
     * Checks that the memory's arenas are open. A confined arena is accepted only if it is this thread's and
     * {@code callerWaits}.
     */
    public static void checkReadable(Region memory, String name, boolean callerWaits) {
        if (memory.isClosable() && memory.isContiguous()) {
            checkArena(memory, name, callerWaits);
        } else if (memory.isClosable()) {
            for (Region arena : memory.arenas()) {
                checkArena(arena, name, callerWaits);
            }
        }
    }

    /** Checks that a call can receive into memory that has passed {@link #checkReadable}. */
    public static void checkWritable(Region memory, String name) {
        if (memory.isReadOnly()) {
            throw new IllegalArgumentException(
                    name + " is read-only, and this call receives into it; pass writable memory");
        } else if (memory.repeats()) {
            throw new IllegalArgumentException(
                    name + " names an element twice, and this call receives into it; give each element its own place");
        }
    }

    public static IllegalArgumentException closedArena(String name) {
        return new IllegalArgumentException(name + "'s arena is closed; keep it open for as long as the span is used");
    }

    private static void checkArena(Region memory, String name, boolean callerWaits) {
        if (!memory.isAlive()) {
            throw closedArena(name);
        } else if (!memory.isShared() && !(callerWaits && memory.segment().isAccessibleBy(Thread.currentThread()))) {
            throw new IllegalArgumentException(
                    name + " is in a confined arena, which works only in its own thread's blocking calls and groups; "
                            + "allocate it from Arena.ofShared() or Arena.ofAuto()");
        }
    }
}
