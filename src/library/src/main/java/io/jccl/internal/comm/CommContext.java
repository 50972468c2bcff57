package io.jccl.internal.comm;

import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.connection.shm.HostMemory;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.enqueue.CallCache;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Label;
import io.jccl.internal.tuning.Layout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of one communicator on one rank: its engine, its compiled calls and its layout. */
public record CommContext(
        SharedResources shared, Engine engine, CallCache cache, Layout layout, int rank, Label label) {
    CommContext named(Label newLabel) {
        return new CommContext(shared, engine, cache, layout, rank, newLabel);
    }

    public int size() {
        return layout.topology().ranks();
    }

    int host() {
        return layout.topology().hostOf(rank);
    }

    public Blocking blocking(CallOrigin origin) {
        return new Blocking(engine, cache, origin, label);
    }

    /**
     * Makes a communicator of the ranks that give the same color, by an allgather of our own: MPI's split would block,
     * and could not time out. Returns null for a negative color.
     */
    @Nullable
    public CommContext split(CallOrigin origin, int color, int key, SharedResources childShared) {

        engine.checkOpen();
        engine.proxy().checkCurrentThread();
        shared.network().reclaim();
        Address own = childShared.reserve();
        ByteBuffer all = ByteBuffer.allocate(size() * Member.BYTES);
        new Member(color, key, own).writeTo(all.position(rank * Member.BYTES));
        try {
            Span span = Span.of(all.array());
            blocking(origin).allGather(span.slice((long) rank * Member.BYTES, Member.BYTES), span);
        } catch (RuntimeException failure) {
            childShared.release(own, !(failure instanceof JcclException));
            throw failure;
        }
        if (color < 0) {
            childShared.release(own, true);
            blocking(CallOrigin.SEQUEL).barrier();
            return null;
        }
        List<Member> members = new ArrayList<>();
        for (all.clear(); all.hasRemaining(); ) {
            Member member = new Member(all.getInt(), all.getInt(), Address.readFrom(all));
            if (member.color() == color) {
                members.add(member);
            }
        }
        Collections.sort(members);
        List<Address> addresses = new ArrayList<>();
        for (Member member : members) {
            addresses.add(member.address());
        }
        CommContext child = childShared.join(addresses);
        child.confirm(() -> blocking(CallOrigin.SEQUEL).barrier());
        return child;
    }

    /** Collective, so that a rank that forgets the call is told; the memory itself needs no agreement. */
    Span allocate(Arena arena, DataType type, long count) {
        checkAllocation(arena, type, count);
        blocking(CallOrigin.ALLOCATE).barrier();
        long bytes = count * type.byteSize();
        HostMemory host = shared.memory();
        MemorySegment inHeap = host == null ? null : host.allocate(arena, bytes);
        return Span.of(
                inHeap == null
                        ? arena.allocate(bytes, RawMemory.CACHE_LINE_BYTES).fill((byte) 0)
                        : inHeap,
                type);
    }

    static void checkAllocation(Arena arena, DataType type, long count) {
        Arguments.present(type, "type");
        if (count < 0 || count > Long.MAX_VALUE / 2 / type.byteSize()) {
            throw new IllegalArgumentException(
                    "cannot allocate " + count + " elements; give a count from 0 to what fits in memory");
        }
        try {
            Arguments.present(arena, "arena").allocate(0);
        } catch (IllegalStateException | WrongThreadException unusable) {
            throw new IllegalArgumentException(
                    "the arena is closed, or confined to another thread; pass one that this thread can use", unusable);
        }
    }

    /**
     * The last step in making a communicator. Gathering the addresses can fail on some ranks only, which then have no engine for
     * it. After the barrier every rank is known to have one, so closing may wait for each rank's goodbye.
     */
    public void confirm(Runnable barrier) {
        try {
            barrier.run();
            if (cache.compiler().mayUseCollNet()) {
                // This blocks in MPI, so it waits until every rank is known to be coming.
                engine.openCollNet();
            }
        } catch (RuntimeException failure) {
            engine.discard(new Failure(
                    Failure.Kind.ABORTED,
                    "rank " + rank + " failed while the communicator was being made: " + failure.getMessage(),
                    null));
            throw failure;
        }
    }

    private record Member(int color, int key, Address address) implements Comparable<Member> {
        static final int BYTES = 2 * Integer.BYTES + Address.BYTES;

        @Override
        public int compareTo(Member other) {
            return Integer.compare(key, other.key);
        }

        void writeTo(ByteBuffer bytes) {
            address.writeTo(bytes.putInt(color).putInt(key));
        }
    }
}
