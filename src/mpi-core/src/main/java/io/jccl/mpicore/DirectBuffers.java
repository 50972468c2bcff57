package io.jccl.mpicore;

import java.lang.foreign.MemorySegment;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes direct buffers, and remembers them, so that what lies before a slice can be found. */
public final class DirectBuffers {
    private static final NavigableMap<Long, Allocation> BY_ADDRESS = new TreeMap<>();
    private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();

    /** Views and slices keep the first buffer alive. */
    private static final class Allocation extends WeakReference<ByteBuffer> {
        final long address;

        Allocation(ByteBuffer buffer) {
            super(buffer, COLLECTED);
            address = MemorySegment.ofBuffer(buffer).address();
        }
    }

    private DirectBuffers() {}

    public static synchronized ByteBuffer allocate(int capacity) {
        while (COLLECTED.poll() instanceof Allocation gone) {
            BY_ADDRESS.remove(gone.address, gone);
        }
        ByteBuffer buffer = ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
        Allocation allocation = new Allocation(buffer);
        BY_ADDRESS.subMap(allocation.address, allocation.address + capacity).clear();
        BY_ADDRESS.put(allocation.address, allocation);
        return buffer;
    }

    /** Null unless the address is in one of them. */
    static synchronized @Nullable MemorySegment around(long address) {
        Map.Entry<Long, Allocation> nearest = BY_ADDRESS.floorEntry(address);
        ByteBuffer buffer = nearest == null ? null : nearest.getValue().get();
        MemorySegment whole = buffer == null
                ? null
                : MemorySegment.ofBuffer(buffer.duplicate().clear());
        return whole != null && address <= whole.address() + whole.byteSize() ? whole : null;
    }
}
