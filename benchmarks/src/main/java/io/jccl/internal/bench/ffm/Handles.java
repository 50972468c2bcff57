package io.jccl.internal.bench.ffm;

import io.jccl.internal.bench.ElementType;
import io.jccl.internal.bench.Op;
import io.jccl.internal.transport.ffm.Abi.Handle;

/** MPI's datatypes and operations, as Open MPI and the standard ABI spell them. */
final class Handles {
    private Handles() {}

    /** Halves are only ever moved, for which any type of their width is the same call. */
    static Handle of(ElementType type) {
        return switch (type) {
            case INT8 -> new Handle("ompi_mpi_int8_t", 0x240);
            case UINT8 -> new Handle("ompi_mpi_uint8_t", 0x241);
            case INT16, HALF, BFLOAT16 -> new Handle("ompi_mpi_int16_t", 0x248);
            case UINT16 -> new Handle("ompi_mpi_uint16_t", 0x249);
            case INT32 -> new Handle("ompi_mpi_int32_t", 0x250);
            case UINT32 -> new Handle("ompi_mpi_uint32_t", 0x251);
            case INT64 -> new Handle("ompi_mpi_int64_t", 0x258);
            case UINT64 -> new Handle("ompi_mpi_uint64_t", 0x259);
            case FLOAT -> new Handle("ompi_mpi_float", 0x210);
            case DOUBLE -> new Handle("ompi_mpi_double", 0x214);
        };
    }

    static Handle of(Op op) {
        return switch (op) {
            case NONE, AVG -> new Handle("ompi_mpi_op_null", 0x20);
            case SUM -> new Handle("ompi_mpi_op_sum", 0x21);
            case MIN -> new Handle("ompi_mpi_op_min", 0x22);
            case MAX -> new Handle("ompi_mpi_op_max", 0x23);
            case PROD -> new Handle("ompi_mpi_op_prod", 0x24);
            case AND -> new Handle("ompi_mpi_op_band", 0x28);
            case OR -> new Handle("ompi_mpi_op_bor", 0x29);
            case XOR -> new Handle("ompi_mpi_op_bxor", 0x2a);
        };
    }
}
