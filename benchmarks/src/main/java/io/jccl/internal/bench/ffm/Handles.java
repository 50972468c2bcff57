package io.jccl.internal.bench.ffm;

import io.jccl.internal.bench.BenchOp;
import io.jccl.internal.bench.ElementType;
import io.jccl.internal.transport.ffm.Abi.Handle;

/** MPI's datatypes and operations, as Open MPI, the standard ABI and MPICH spell them. */
final class Handles {
    private Handles() {}

    /** Halves are only ever moved, for which any type of their width is the same call. */
    static Handle of(ElementType type) {
        return switch (type) {
            case INT8 -> new Handle("ompi_mpi_int8_t", 0x240, 0x4c000137);
            case UINT8 -> new Handle("ompi_mpi_uint8_t", 0x241, 0x4c00013b);
            case INT16, HALF, BFLOAT16 -> new Handle("ompi_mpi_int16_t", 0x248, 0x4c000238);
            case UINT16 -> new Handle("ompi_mpi_uint16_t", 0x249, 0x4c00023c);
            case INT32 -> Handle.INT32;
            case UINT32 -> new Handle("ompi_mpi_uint32_t", 0x251, 0x4c00043d);
            case INT64 -> Handle.INT64;
            case UINT64 -> new Handle("ompi_mpi_uint64_t", 0x259, 0x4c00083e);
            case FLOAT -> Handle.FLOAT;
            case DOUBLE -> Handle.DOUBLE;
        };
    }

    static Handle of(BenchOp op) {
        return switch (op) {
            case NONE, AVG -> new Handle("ompi_mpi_op_null", 0x20, 0x18000000);
            case SUM -> Handle.SUM;
            case MIN -> Handle.MIN;
            case MAX -> Handle.MAX;
            case PROD -> Handle.PROD;
            case AND -> Handle.AND;
            case OR -> Handle.OR;
            case XOR -> Handle.XOR;
        };
    }
}
