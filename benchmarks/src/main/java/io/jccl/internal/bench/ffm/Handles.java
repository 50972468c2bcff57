package io.jccl.internal.bench.ffm;

import io.jccl.internal.bench.ElementType;
import io.jccl.internal.bench.Op;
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
            case INT32 -> new Handle("ompi_mpi_int32_t", 0x250, 0x4c000439);
            case UINT32 -> new Handle("ompi_mpi_uint32_t", 0x251, 0x4c00043d);
            case INT64 -> new Handle("ompi_mpi_int64_t", 0x258, 0x4c00083a);
            case UINT64 -> new Handle("ompi_mpi_uint64_t", 0x259, 0x4c00083e);
            case FLOAT -> new Handle("ompi_mpi_float", 0x210, 0x4c00040a);
            case DOUBLE -> new Handle("ompi_mpi_double", 0x214, 0x4c00080b);
        };
    }

    static Handle of(Op op) {
        return switch (op) {
            case NONE, AVG -> new Handle("ompi_mpi_op_null", 0x20, 0x18000000);
            case SUM -> new Handle("ompi_mpi_op_sum", 0x21, 0x58000003);
            case MIN -> new Handle("ompi_mpi_op_min", 0x22, 0x58000002);
            case MAX -> new Handle("ompi_mpi_op_max", 0x23, 0x58000001);
            case PROD -> new Handle("ompi_mpi_op_prod", 0x24, 0x58000004);
            case AND -> new Handle("ompi_mpi_op_band", 0x28, 0x58000006);
            case OR -> new Handle("ompi_mpi_op_bor", 0x29, 0x58000008);
            case XOR -> new Handle("ompi_mpi_op_bxor", 0x2a, 0x5800000a);
        };
    }
}
