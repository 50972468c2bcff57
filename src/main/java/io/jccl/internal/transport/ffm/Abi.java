package io.jccl.internal.transport.ffm;

/** How an MPI library spells its constants. Handles are pointer-sized in both, so one set of calls serves. */
public enum Abi {
    /** Open MPI 3 to 5, where a handle is the address of an exported symbol. */
    OPEN_MPI("Open MPI", 0, 2, 3),
    /** The ABI of the MPI 5 standard, where a handle is a small number. */
    STANDARD("MPI 5 standard", 501, 2048, 4096);

    static final int ANY_SOURCE = -1;
    static final int THREAD_SINGLE = 0;
    static final long STATUS_IGNORE = 0;

    /** A predefined handle, in both spellings. */
    public record Handle(String openMpiSymbol, long standardValue) {
        public static final Handle COMM_WORLD = new Handle("ompi_mpi_comm_world", 0x101);
        static final Handle ERRORS_RETURN = new Handle("ompi_mpi_errors_return", 0x143);
        static final Handle BYTE = new Handle("ompi_mpi_byte", 0x247);
    }

    final int tagLimitKey;
    final int threadSerialized;
    final int threadMultiple;
    private final String title;

    Abi(String title, int tagLimitKey, int threadSerialized, int threadMultiple) {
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
