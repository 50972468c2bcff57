package io.jccl.internal.bench;

import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Ranks as threads, with a count of the messages that each sends. */
public final class CountingTransport implements Transport {
    private final Transport inner;
    private final AtomicLong sends = new AtomicLong();

    private CountingTransport(Transport inner) {
        this.inner = inner;
    }

    public static List<CountingTransport> connect(int ranks) {
        return ThreadTransport.connect(ranks).stream()
                .map(CountingTransport::new)
                .toList();
    }

    public long sends() {
        return sends.get();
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
        Transfer real = inner.sender(peer, tag);
        return (Transfer) java.lang.reflect.Proxy.newProxyInstance(
                Transfer.class.getClassLoader(), new Class<?>[] {Transfer.class}, (_, method, arguments) -> {
                    sends.addAndGet(method.getName().startsWith("start") ? 1 : 0);
                    return method.invoke(real, arguments);
                });
    }

    @Override
    public Transfer receiver(int peerOrAny, int tag) {
        return inner.receiver(peerOrAny, tag);
    }

    @Override
    public CollNet collNet(int[] ranks, int tag) {
        return inner.collNet(ranks, tag);
    }

    @Override
    public void close() {
        inner.close();
    }
}
