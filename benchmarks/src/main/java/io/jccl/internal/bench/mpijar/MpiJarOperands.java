package io.jccl.internal.bench.mpijar;

import io.jccl.api.Span;
import io.jccl.internal.bench.BenchCase;
import io.jccl.internal.bench.ElementType;
import io.jccl.internal.bench.Operands;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;

/** A call's operands as mpi.jar takes them: the very arrays, or direct buffers over the very memory. */
final class MpiJarOperands {
    /** The most that a buffer can span. */
    static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    /** In place both are the whole buffer, and mpi.jar's one-buffer form finds the rank's block in it. */
    final Object send;

    final Object recv;

    /** A broadcast's one buffer. */
    final Object data;

    final int count;
    final int ownCount;
    final int[] counts;
    final int[] offsets;
    final Datatype type;
    final Op op;
    final int root;

    MpiJarOperands(Operands operands) {
        BenchCase row = operands.row();
        send = memory(operands.inPlace() ? operands.whole() : operands.send());
        recv = operands.inPlace() ? send : memory(operands.recv());
        data = operands.rank() == operands.root() ? send : recv;
        count = Math.toIntExact(row.count());
        counts = IntStream.range(0, row.ranks())
                .map(rank -> Math.toIntExact(operands.blocks().count(rank)))
                .toArray();
        offsets = IntStream.range(0, row.ranks())
                .map(rank -> Math.toIntExact(operands.blocks().offset(rank)))
                .toArray();
        ownCount = counts[operands.rank()];
        type = datatype(row.type());
        op = op(row);
        root = operands.root();
    }

    /** mpi.jar's BYTE and CHAR are unsigned, and its other integers signed. */
    static boolean canReduce(ElementType type) {
        return switch (type) {
            case UINT8, INT16, UINT16, INT32, INT64, FLOAT, DOUBLE -> true;
            case INT8, UINT32, UINT64, HALF, BFLOAT16 -> false;
        };
    }

    private static Object memory(Span span) {
        MemorySegment segment = span.segment();
        return segment.heapBase().orElseGet(() -> segment.asByteBuffer().order(ByteOrder.nativeOrder()));
    }

    /** To move data, any type of the right width is the same call. */
    private static Datatype datatype(ElementType type) {
        return switch (type) {
            case INT8, UINT8 -> MPI.BYTE;
            case INT16, HALF, BFLOAT16 -> MPI.SHORT;
            case UINT16 -> MPI.CHAR;
            case INT32, UINT32 -> MPI.INT;
            case INT64, UINT64 -> MPI.LONG;
            case FLOAT -> MPI.FLOAT;
            case DOUBLE -> MPI.DOUBLE;
        };
    }

    private static Op op(BenchCase row) {
        return switch (row.op()) {
            case NONE, AVG -> MPI.NO_OP;
            case SUM -> MPI.SUM;
            case PROD -> MPI.PROD;
            case MIN -> MPI.MIN;
            case MAX -> MPI.MAX;
            case AND -> MPI.BAND;
            case OR -> MPI.BOR;
            case XOR -> MPI.BXOR;
        };
    }
}
