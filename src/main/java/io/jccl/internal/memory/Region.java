package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An operand's memory, reached by address where that is safe and through checked copies elsewhere.
 *
 * <p>Regions are rebound rather than made anew, so that a call allocates nothing.
 */
public final class Region {
    /** All native memory: its offsets are addresses. */
    public static final Region ADDRESSES = new Region();

    private static final Class<?> AUTOMATIC_SCOPE = Arena.ofAuto().scope().getClass();
    private static final Class<?> GLOBAL_SCOPE = Arena.global().scope().getClass();

    private @Nullable MemorySegment segment;
    private boolean addressable = true;
    private long base;

    /** An owner who waits in the call cannot free the memory meanwhile. One who holds a request can. */
    public void bind(MemorySegment memory, boolean ownerWaits) {
        segment = memory;
        addressable = memory.isNative() && (ownerWaits || !canBeClosed(memory));
        base = addressable ? memory.address() : 0;
    }

    /** Lets go of the user's memory. */
    public void unbind() {
        segment = null;
        addressable = true;
        base = 0;
    }

    public boolean isAddressable() {
        return addressable;
    }

    /** Whether a checked copy could find its arena closed. */
    public boolean mayVanish() {
        return !addressable && requireNonNull(segment).isNative();
    }

    public boolean isAlive() {
        return segment == null || segment.scope().isAlive();
    }

    /** All of native memory if the region is addressable. Either way, {@link #address} gives offsets into it. */
    public MemorySegment view() {
        return addressable ? RawMemory.ALL : requireNonNull(segment);
    }

    /** The address of a byte of an addressable region. */
    public long address(long offsetBytes) {
        return base + offsetBytes;
    }

    public static void copy(Region from, long fromOffset, Region to, long toOffset, long bytes) {
        if (bytes == 0) {
            return;
        }
        if (from.addressable && to.addressable) {
            RawMemory.copy(from.base + fromOffset, to.base + toOffset, bytes);
        } else {
            checkedCopy(from, fromOffset, to, toOffset, bytes);
        }
    }

    public void copyTo(long offsetBytes, long address, long bytes) {
        copy(this, offsetBytes, ADDRESSES, address, bytes);
    }

    public void copyFrom(long address, long offsetBytes, long bytes) {
        copy(ADDRESSES, address, this, offsetBytes, bytes);
    }

    private static void checkedCopy(Region from, long fromOffset, Region to, long toOffset, long bytes) {
        try {
            MemorySegment.copy(from.view(), from.base + fromOffset, to.view(), to.base + toOffset, bytes);
        } catch (IllegalStateException closed) {
            throw new MemoryGoneException(closed);
        }
    }

    // No public method tells these scopes apart, but their classes do. A direct buffer's is a kind of global scope.
    private static boolean canBeClosed(MemorySegment memory) {
        return !GLOBAL_SCOPE.isInstance(memory.scope()) && !AUTOMATIC_SCOPE.isInstance(memory.scope());
    }
}
