package io.jccl.internal.transport.ffm;

import io.jccl.internal.memory.Downcalls;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.ffm.Abi.Handle;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.Stream;

/** {@code MPI_Iallreduce} on a communicator of its own. */
final class FfmCollNet implements CollNet {
    private final MpiLibrary library;
    private final long comm;
    private final MemorySegment iallreduce;
    private final MemorySegment test;
    private final long[] elementHandles;
    private final long[] opHandles;

    /** Holds the {@code MPI_Request}, and after it the flag that {@code MPI_Test} sets. */
    private final Staging words = Staging.borrow(2 * Long.BYTES);

    private boolean active;

    FfmCollNet(MpiLibrary library, long parent, int[] ranks, int tag) {
        this.library = library;
        this.iallreduce = library.function("MPI_Iallreduce");
        this.test = library.function("MPI_Test");
        this.elementHandles = Stream.of(Element.values())
                .mapToLong(element -> library.handle(handleOf(element)))
                .toArray();
        this.opHandles = Stream.of(Op.values())
                .mapToLong(op -> library.handle(handleOf(op)))
                .toArray();
        try (Arena arena = Arena.ofConfined()) {
            long everyone = library.query("MPI_Comm_group", parent);
            long members = arena.allocateFrom(ValueLayout.JAVA_INT, ranks).address();
            long group = library.query("MPI_Group_incl", everyone, ranks.length, members);
            this.comm = library.query("MPI_Comm_create_group", parent, group, tag);
            library.free("MPI_Group_free", group);
            library.free("MPI_Group_free", everyone);
        }
        library.check(Downcalls.call(
                library.function("MPI_Comm_set_errhandler"), comm, library.handle(Handle.ERRORS_RETURN)));
    }

    @Override
    public void start(long address, int count, Element element, Op op) {
        library.check(Downcalls.call(
                iallreduce,
                library.abi().inPlace,
                address,
                count,
                elementHandles[element.ordinal()],
                opHandles[op.ordinal()],
                comm,
                words.address()));
        active = true;
    }

    @Override
    public boolean test() {
        long flag = words.address() + Long.BYTES;
        library.check(Downcalls.call(test, words.address(), flag, library.abi().statusIgnore));
        active = RawMemory.getInt(flag) == 0;
        return !active;
    }

    @Override
    public void close() {
        Staging.giveBack(words);
        if (!active) {
            library.free("MPI_Comm_free", comm);
        }
    }

    private static Handle handleOf(Element element) {
        return switch (element) {
            case INT32 -> Handle.INT32;
            case INT64 -> Handle.INT64;
            case FLOAT32 -> Handle.FLOAT;
            case FLOAT64 -> Handle.DOUBLE;
        };
    }

    private static Handle handleOf(Op op) {
        return switch (op) {
            case SUM -> Handle.SUM;
            case PROD -> Handle.PROD;
            case MIN -> Handle.MIN;
            case MAX -> Handle.MAX;
            case AND -> Handle.AND;
            case OR -> Handle.OR;
            case XOR -> Handle.XOR;
        };
    }
}
