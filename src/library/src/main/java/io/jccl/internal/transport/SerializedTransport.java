package io.jccl.internal.transport;

import java.util.function.Supplier;

/** Lets one thread at a time into an MPI that was started at {@code THREAD_SERIALIZED}. */
public record SerializedTransport(Transport inner) implements Transport {
    private static final Object MPI = new Object();

    @Override
    public int rank() {
        return inner.rank();
    }

    @Override
    public int size() {
        return inner.size();
    }

    @Override
    public int maxTag() {
        return inner.maxTag();
    }

    @Override
    public boolean copiesOnce() {
        return inner.copiesOnce();
    }

    @Override
    public Transfer sender(int peer, int tag) {
        return new Serialized(inner.sender(peer, tag));
    }

    @Override
    public Transfer receiver(int peerOrAny, int tag) {
        return new Serialized(inner.receiver(peerOrAny, tag));
    }

    @Override
    public CollNet collNet(int[] ranks, int tag) {
        synchronized (MPI) {
            return new SerializedCollNet(inner.collNet(ranks, tag));
        }
    }

    @Override
    public void close() {
        exclusively(inner::close);
    }

    /** Makes a transport while no other jccl thread is inside MPI. */
    public static Transport alone(Supplier<Transport> maker) {
        synchronized (MPI) {
            return maker.get();
        }
    }

    /** Runs an MPI call while no other jccl thread is inside MPI. */
    public static void exclusively(Runnable call) {
        synchronized (MPI) {
            call.run();
        }
    }

    private record SerializedCollNet(CollNet inner) implements CollNet {
        @Override
        public void start(long address, int count, Element element, Op op) {
            exclusively(() -> inner.start(address, count, element, op));
        }

        @Override
        public boolean test() {
            synchronized (MPI) {
                return inner.test();
            }
        }

        @Override
        public void close() {
            exclusively(inner::close);
        }
    }

    private record Serialized(Transfer inner) implements Transfer {
        @Override
        public void start(long address, int bytes) {
            synchronized (MPI) {
                inner.start(address, bytes);
            }
        }

        @Override
        public void startSynchronous(long address, int bytes) {
            synchronized (MPI) {
                inner.startSynchronous(address, bytes);
            }
        }

        @Override
        public boolean test() {
            synchronized (MPI) {
                return inner.test();
            }
        }

        @Override
        public void cancel() {
            exclusively(inner::cancel);
        }

        @Override
        public void close() {
            exclusively(inner::close);
        }
    }
}
