package io.jccl.internal.transport.ffm;

/**
 * The values that a family of MPI libraries gives its constants. In every family a handle fits in a register, so the
 * same downcalls serve them all.
 */
public enum Abi {
    /** Open MPI 3 to 5, where a handle is the address of an exported symbol. */
    OPEN_MPI("Open MPI", 0, 4, 2, 3, -1, 0, 1),

    /** MPICH's ABI, which Intel MPI, MVAPICH and Cray's share. A handle is an {@code int}. */
    MPICH("MPICH", 0x64400001, 0x6440000d, 2, 3, -2, 1, -1),
    /** The ABI of the MPI 5 standard, where a handle is a small number. */
    STANDARD("MPI 5 standard", 501, 505, 2048, 4096, -1, 0, 1);

    static final int THREAD_SINGLE = 0;

    /** A predefined MPI handle, with its symbol or value in each ABI. */
    public record Handle(String openMpiSymbol, long standardValue, long mpichValue) {
        public static final Handle COMM_WORLD = new Handle("ompi_mpi_comm_world", 0x101, 0x44000000);
        static final Handle COMM_SELF = new Handle("ompi_mpi_comm_self", 0x102, 0x44000001);
        static final Handle ERRORS_RETURN = new Handle("ompi_mpi_errors_return", 0x143, 0x54000001);
        static final Handle BYTE = new Handle("ompi_mpi_byte", 0x247, 0x4c00010d);
        public static final Handle INT32 = new Handle("ompi_mpi_int32_t", 0x250, 0x4c000439);
        public static final Handle INT64 = new Handle("ompi_mpi_int64_t", 0x258, 0x4c00083a);
        public static final Handle FLOAT = new Handle("ompi_mpi_float", 0x210, 0x4c00040a);
        public static final Handle DOUBLE = new Handle("ompi_mpi_double", 0x214, 0x4c00080b);
        public static final Handle SUM = new Handle("ompi_mpi_op_sum", 0x21, 0x58000003);
        public static final Handle MIN = new Handle("ompi_mpi_op_min", 0x22, 0x58000002);
        public static final Handle MAX = new Handle("ompi_mpi_op_max", 0x23, 0x58000001);
        public static final Handle PROD = new Handle("ompi_mpi_op_prod", 0x24, 0x58000004);
        public static final Handle AND = new Handle("ompi_mpi_op_band", 0x28, 0x58000006);
        public static final Handle OR = new Handle("ompi_mpi_op_bor", 0x29, 0x58000008);
        public static final Handle XOR = new Handle("ompi_mpi_op_bxor", 0x2a, 0x5800000a);
    }

    final int tagLimitKey;
    final int appNumberKey;
    final int threadSerialized;
    final int threadMultiple;
    final int anySource;
    public final long statusIgnore;
    public final long inPlace;
    private final String title;

    Abi(
            String title,
            int tagLimitKey,
            int appNumberKey,
            int threadSerialized,
            int threadMultiple,
            int anySource,
            long statusIgnore,
            long inPlace) {
        this.inPlace = inPlace;
        this.anySource = anySource;
        this.statusIgnore = statusIgnore;
        this.title = title;
        this.tagLimitKey = tagLimitKey;
        this.appNumberKey = appNumberKey;
        this.threadSerialized = threadSerialized;
        this.threadMultiple = threadMultiple;
    }

    @Override
    public String toString() {
        return title;
    }
}
