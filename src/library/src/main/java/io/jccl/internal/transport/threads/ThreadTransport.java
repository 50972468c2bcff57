package io.jccl.internal.transport.threads;

import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Ranks as threads of one JVM. Like MPI, it buffers short messages and makes long ones wait for their receive. */
public final class ThreadTransport implements Transport {
    private static final int MAX_BUFFERED_BYTES = 64 << 10;

    private final List<Desk> desks;
    private final int rank;

    private ThreadTransport(List<Desk> desks, int rank) {
        this.desks = desks;
        this.rank = rank;
    }

    /** One transport for each rank. */
    public static List<Transport> connect(int ranks) {
        List<Desk> desks = new ArrayList<>();
        List<Transport> transports = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            desks.add(new Desk());
            transports.add(new ThreadTransport(desks, rank));
        }
        return transports;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return desks.size();
    }

    @Override
    public int maxTag() {
        return Integer.MAX_VALUE;
    }

    @Override
    public boolean takesBackSends() {
        return true;
    }

    @Override
    public Transfer sender(int peer, int tag) {
        return new End(desks.get(peer), true, rank, tag);
    }

    @Override
    public Transfer receiver(int peerOrAny, int tag) {
        return new End(desks.get(rank), false, peerOrAny, tag);
    }

    @Override
    public CollNet collNet(int[] ranks, int tag) {
        Desk first = desks.get(ranks[0]);
        String group = tag + Arrays.toString(ranks);
        ThreadCollNet.Meeting meeting =
                first.formingGroups.computeIfAbsent(group, _ -> new ThreadCollNet.Meeting(ranks.length));
        if (meeting.join()) {
            first.formingGroups.remove(group);
        }
        return new ThreadCollNet(meeting, Arrays.stream(ranks).boxed().toList().indexOf(rank));
    }

    @Override
    public void close() {}

    /** A send or a receive that has not met its other half. */
    private static final class Half {
        final boolean sends;
        final int source;
        MemorySegment memory;
        volatile boolean finished;

        Half(boolean sends, int source, MemorySegment memory) {
            this.sends = sends;
            this.source = source;
            this.memory = memory;
        }
    }

    /** Where the messages to one rank meet its receives. */
    private static final class Desk {
        final Map<String, ThreadCollNet.Meeting> formingGroups = new ConcurrentHashMap<>();
        private final Map<Integer, List<Half>> waitingByTag = new HashMap<>();

        synchronized void post(int tag, Half half, boolean mayBuffer) {
            for (Half other : waitingByTag.getOrDefault(tag, List.of())) {
                Half send = half.sends ? half : other;
                Half receive = half.sends ? other : half;
                if (other.sends != half.sends && (receive.source == ANY_PEER || receive.source == send.source)) {
                    receive.memory.copyFrom(send.memory);
                    withdraw(tag, other);
                    half.finished = true;
                    return;
                }
            }
            waitingByTag.computeIfAbsent(tag, _ -> new ArrayList<>()).add(half);
            if (mayBuffer) {
                half.memory = MemorySegment.ofArray(half.memory.toArray(ValueLayout.JAVA_BYTE));
                half.finished = true;
            }
        }

        synchronized void withdraw(int tag, Half half) {
            List<Half> waiting = waitingByTag.get(tag);
            if (waiting != null && waiting.remove(half) && waiting.isEmpty()) {
                waitingByTag.remove(tag);
            }
            half.finished = true;
        }
    }

    private static final class End implements Transfer {
        private final Desk desk;
        private final boolean sends;
        private final int source;
        private final int tag;
        private @Nullable Half posted;

        End(Desk desk, boolean sends, int source, int tag) {
            this.desk = desk;
            this.sends = sends;
            this.source = source;
            this.tag = tag;
        }

        @Override
        public void start(long address, int bytes) {
            post(address, bytes, sends && bytes <= MAX_BUFFERED_BYTES);
        }

        @Override
        public void startSynchronous(long address, int bytes) {
            post(address, bytes, false);
        }

        @Override
        public boolean test() {
            return posted == null || posted.finished;
        }

        @Override
        public void cancel() {
            if (posted != null && !posted.finished) {
                desk.withdraw(tag, posted);
            }
        }

        // Unlike MPI, this can take back a send, so a peer never reads memory that its owner has freed.
        @Override
        public void close() {
            cancel();
        }

        private void post(long address, int bytes, boolean mayBuffer) {
            posted = new Half(sends, source, RawMemory.ALL.asSlice(address, bytes));
            desk.post(tag, posted, mayBuffer);
        }
    }
}
