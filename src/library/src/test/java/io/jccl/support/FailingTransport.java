package io.jccl.support;

import io.jccl.api.JcclException;
import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A transport on which one seeded call fails, as an MPI call can. What it was asked to start does not start. */
public record FailingTransport(Transport inner, AtomicLong callsUntilFailure) implements Transport {
    public static final String MESSAGE = "MPI failed: injected";

    /** None fails until its count is set. */
    public static List<FailingTransport> connect(int ranks, long seed) {
        return ChaosTransport.connect(ranks, seed, 1).stream()
                .map(inner -> new FailingTransport(inner, new AtomicLong()))
                .toList();
    }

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
    public Transfer sender(int peer, int tag) {
        return new Failing(inner.sender(peer, tag), this);
    }

    @Override
    public Transfer receiver(int peerOrAny, int tag) {
        return new Failing(inner.receiver(peerOrAny, tag), this);
    }

    @Override
    public CollNet collNet(int[] ranks, int tag) {
        return inner.collNet(ranks, tag);
    }

    @Override
    public void close() {
        inner.close();
    }

    private void count() {
        if (callsUntilFailure.decrementAndGet() == 0) {
            throw new JcclException(MESSAGE);
        }
    }

    private record Failing(Transfer real, FailingTransport transport) implements Transfer {
        @Override
        public void start(long address, int bytes) {
            transport.count();
            real.start(address, bytes);
        }

        @Override
        public void startSynchronous(long address, int bytes) {
            transport.count();
            real.startSynchronous(address, bytes);
        }

        // How often a transfer is polled depends on timing, so only the poll that would have ended it counts.
        @Override
        public boolean test() {
            boolean finished = real.test();
            if (finished) {
                transport.count();
            }
            return finished;
        }

        @Override
        public void cancel() {
            transport.count();
            real.cancel();
        }

        @Override
        public void close() {
            real.close();
            transport.count();
        }
    }
}
