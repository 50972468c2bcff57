package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * Does whatever MPI may: it starts sends late, lets them overtake those with another peer or tag, declines to buffer,
 * reports completion late, and has the least tag limit that the standard allows.
 */
public final class ChaosTransport implements Transport {
    private final Transport inner;
    private final SplittableRandom random;
    private final Map<List<Integer>, Deque<Runnable>> delayedByPeerAndTag = new HashMap<>();
    private final int oneIn;

    private ChaosTransport(Transport inner, long seed, int oneIn) {
        this.inner = inner;
        this.random = new SplittableRandom(seed);
        this.oneIn = oneIn;
    }

    /** Each delay ends at one poll in {@code oneIn}; 1 leaves only the tag limit and the lack of buffering. */
    public static List<Transport> connect(int ranks, long seed, int oneIn) {
        return ThreadTransport.connect(ranks).stream()
                .<Transport>map(inner -> new ChaosTransport(inner, seed + inner.rank(), oneIn))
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
        return 32767;
    }

    @Override
    public Transfer sender(int peer, int tag) {
        return new Fickle(inner.sender(peer, checked(tag)), List.of(peer, tag));
    }

    @Override
    public Transfer receiver(int peerOrAny, int tag) {
        return new Fickle(inner.receiver(peerOrAny, checked(tag)), null);
    }

    @Override
    public CollNet collNet(int[] ranks, int tag) {
        CollNet real = inner.collNet(ranks, checked(tag));
        return new CollNet() {
            @Override
            public void start(long address, int count, Element element, Op op) {
                real.start(address, count, element, op);
            }

            @Override
            public boolean test() {
                return pump() && real.test();
            }

            @Override
            public void close() {
                real.close();
            }
        };
    }

    @Override
    public void close() {
        inner.close();
    }

    private int checked(int tag) {
        assertThat(tag).isBetween(0, maxTag());
        return tag;
    }

    private synchronized void delay(List<Integer> path, Consumer<Boolean> start) {
        boolean unbuffered = random.nextInt(4) == 0;
        delayedByPeerAndTag.computeIfAbsent(path, _ -> new ArrayDeque<>()).add(() -> start.accept(unbuffered));
    }

    /** Lets some delayed sends go, and returns whether this poll may report a completion. */
    private synchronized boolean pump() {
        delayedByPeerAndTag.values().removeIf(delayed -> {
            if (random.nextInt(oneIn) == 0) {
                delayed.remove().run();
            }
            return delayed.isEmpty();
        });
        return random.nextInt(oneIn) == 0;
    }

    private final class Fickle implements Transfer {
        private final Transfer real;
        private final List<Integer> sendPath;
        private boolean delayed;

        Fickle(Transfer real, List<Integer> sendPath) {
            this.real = real;
            this.sendPath = sendPath;
        }

        @Override
        public void start(long address, int bytes) {
            if (sendPath == null) {
                real.start(address, bytes);
            } else {
                send(address, bytes, false);
            }
        }

        @Override
        public void startSynchronous(long address, int bytes) {
            send(address, bytes, true);
        }

        @Override
        public boolean test() {
            synchronized (ChaosTransport.this) {
                return pump() && !delayed && real.test();
            }
        }

        @Override
        public void cancel() {
            real.cancel();
        }

        @Override
        public void close() {
            synchronized (ChaosTransport.this) {
                delayed = false;
                real.close();
            }
        }

        private void send(long address, int bytes, boolean synchronous) {
            delayed = true;
            delay(sendPath, unbuffered -> {
                if (delayed && (synchronous || unbuffered)) {
                    real.startSynchronous(address, bytes);
                } else if (delayed) {
                    real.start(address, bytes);
                }
                delayed = false;
            });
        }
    }
}
