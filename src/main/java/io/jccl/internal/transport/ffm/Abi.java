package io.jccl.internal.transport.ffm;

/** How an MPI library spells its constants. A handle fits in a register in all, so one set of calls serves. */
public enum Abi {
    /** Open MPI 3 to 5, where a handle is the address of an exported symbol. */
    OPEN_MPI("Open MPI", 0, 2, 3, -1, 0, 1),

    /** MPICH's own, which Intel MPI, MVAPICH and Cray's share. A handle is an {@code int}. */
    MPICH("MPICH", 0x64400001, 2, 3, -2, 1, -1),
    /** The ABI of the MPI 5 standard, where a handle is a small number. */
    STANDARD("MPI 5 standard", 501, 2048, 4096, -1, 0, 1);

    static final int THREAD_SINGLE = 0;

    /** A predefined handle, in each spelling. */
    public record Handle(String openMpiSymbol, long standardValue, long mpichValue) {
        public static final Handle COMM_WORLD = new Handle("ompi_mpi_comm_world", 0x101, 0x44000000);
        static final Handle ERRORS_RETURN = new Handle("ompi_mpi_errors_return", 0x143, 0x54000001);
        static final Handle BYTE = new Handle("ompi_mpi_byte", 0x247, 0x4c00010d);
    }

    final int tagLimitKey;
    final int threadSerialized;
    final int threadMultiple;
    final int anySource;
    public final long statusIgnore;
    public final long inPlace;
    private final String title;

    Abi(
            String title,
            int tagLimitKey,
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
        this.threadSerialized = threadSerialized;
        this.threadMultiple = threadMultiple;
    }

    @Override
    public String toString() {
        return title;
    }
}
