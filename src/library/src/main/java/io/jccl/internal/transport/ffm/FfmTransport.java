package io.jccl.internal.transport.ffm;

import io.jccl.internal.memory.Downcalls;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.MpiTransport;
import io.jccl.internal.transport.Transfer;
import java.lang.foreign.MemorySegment;

/** A transport that calls libmpi directly, with handles as {@code long}s, and allocates nothing. */
public final class FfmTransport implements MpiTransport {
    private final MpiLibrary library;
    private final long comm;
    private final int rank;
    private final int size;
    private final int maxTag;
    private final long byteType;
    private final long statusIgnore;
    private final MemorySegment isend;
    private final MemorySegment issend;
    private final MemorySegment irecv;
    private final MemorySegment test;

    public FfmTransport(MpiLibrary library, long comm) {
        this.library = library;
        this.comm = comm;
        this.rank = (int) library.query("MPI_Comm_rank", comm);
        this.size = (int) library.query("MPI_Comm_size", comm);
        this.byteType = library.handle(Abi.Handle.BYTE);
        this.statusIgnore = library.abi().statusIgnore;
        this.isend = library.function("MPI_Isend");
        this.issend = library.function("MPI_Issend");
        this.irecv = library.function("MPI_Irecv");
        this.test = library.function("MPI_Test");
        this.maxTag = library.worldAttribute(library.abi().tagLimitKey, Short.MAX_VALUE);
    }

    @Override
    public long communicatorHandle() {
        return comm;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int maxTag() {
        return maxTag;
    }

    /** Intel MPI copies through shared memory of its own, and its sends are slower at that than slots. */
    @Override
    public boolean copiesOnce() {
        return !library.version().startsWith("Intel");
    }

    @Override
    public Transfer sender(int peer, int tag) {
        return new Direct(isend, peer, tag);
    }

    @Override
    public Transfer receiver(int peerOrAny, int tag) {
        return new Direct(irecv, peerOrAny == ANY_PEER ? library.abi().anySource : peerOrAny, tag);
    }

    @Override
    public CollNet collNet(int[] ranks, int tag) {
        return new FfmCollNet(library, comm, ranks, tag);
    }

    @Override
    public void close() {
        library.free("MPI_Comm_free", comm);
    }

    /** No status is ever read, so its layout, which differs between libraries, does not matter. */
    private final class Direct implements Transfer {
        private final MemorySegment starter;
        private final int peer;
        private final int tag;

        /** Holds the {@code MPI_Request}, and after it the flag that {@code MPI_Test} sets. */
        private final Staging words = Staging.borrow(2 * Long.BYTES);

        private final long request = words.address();
        private boolean active;
        private boolean closed;

        Direct(MemorySegment starter, int peer, int tag) {
            this.starter = starter;
            this.peer = peer;
            this.tag = tag;
        }

        @Override
        public void start(long address, int bytes) {
            start(starter, address, bytes);
        }

        @Override
        public void startSynchronous(long address, int bytes) {
            start(issend, address, bytes);
        }

        @Override
        public boolean test() {
            if (active) {
                long result = Downcalls.call(test, request, request + Long.BYTES, statusIgnore);
                // MPI_Test can fail and yet keep the request, and its memory. The flag tells, whatever the result.
                active = RawMemory.getInt(request + Long.BYTES) == 0;
                library.check(result);
            }
            return !active;
        }

        @Override
        public void cancel() {
            if (active) {
                library.check(Downcalls.call(library.function("MPI_Cancel"), request));
            }
        }

        @Override
        public void close() {
            if (active) {
                active = false;
                library.check(Downcalls.call(library.function("MPI_Request_free"), request));
            }
            if (!closed) {
                closed = true;
                Staging.giveBack(words);
            }
        }

        private void start(MemorySegment function, long address, int bytes) {
            library.check(Downcalls.call(function, address, bytes, byteType, peer, tag, comm, request));
            RawMemory.putLong(request + Long.BYTES, 0);
            active = true;
        }
    }
}
