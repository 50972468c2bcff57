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

    private final List<Matcher> matchers;
    private final int rank;

    private ThreadTransport(List<Matcher> matchers, int rank) {
        this.matchers = matchers;
        this.rank = rank;
    }

    /** One transport for each rank. */
    public static List<Transport> connect(int ranks) {
        List<Matcher> matchers = new ArrayList<>();
        List<Transport> transports = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            matchers.add(new Matcher());
            transports.add(new ThreadTransport(matchers, rank));
        }
        return transports;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return matchers.size();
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
        return new ThreadTransfer(matchers.get(peer), true, rank, tag);
    }

    @Override
    public Transfer receiver(int peerOrAny, int tag) {
        return new ThreadTransfer(matchers.get(rank), false, peerOrAny, tag);
    }

    @Override
    public CollNet collNet(int[] ranks, int tag) {
        Matcher first = matchers.get(ranks[0]);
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

    /** A send or a receive that has been posted. */
    private static final class Posted {
        final boolean sends;
        final int source;
        MemorySegment memory;
        volatile boolean finished;

        Posted(boolean sends, int source, MemorySegment memory) {
            this.sends = sends;
            this.source = source;
            this.memory = memory;
        }
    }

    /** Matches the messages to one rank with that rank's receives. */
    private static final class Matcher {
        final Map<String, ThreadCollNet.Meeting> formingGroups = new ConcurrentHashMap<>();
        private final Map<Integer, List<Posted>> waitingByTag = new HashMap<>();

        synchronized void post(int tag, Posted added, boolean mayBuffer) {
            List<Posted> waiting = waitingByTag.getOrDefault(tag, new ArrayList<>());
            for (Posted other : waiting) {
                Posted send = added.sends ? added : other;
                Posted receive = added.sends ? other : added;
                if (other.sends != added.sends && (receive.source == ANY_PEER || receive.source == send.source)) {
                    receive.memory.copyFrom(send.memory);
                    withdraw(tag, other);
                    added.finished = true;
                    return;
                }
            }
            waiting.add(added);
            waitingByTag.put(tag, waiting);
            if (mayBuffer) {
                added.memory = MemorySegment.ofArray(added.memory.toArray(ValueLayout.JAVA_BYTE));
                added.finished = true;
            }
        }

        synchronized void withdraw(int tag, Posted added) {
            List<Posted> waiting = waitingByTag.get(tag);
            if (waiting != null && waiting.remove(added) && waiting.isEmpty()) {
                waitingByTag.remove(tag);
            }
            added.finished = true;
        }
    }

    private static final class ThreadTransfer implements Transfer {
        private final Matcher matcher;
        private final boolean sends;
        private final int source;
        private final int tag;
        private @Nullable Posted posted;

        ThreadTransfer(Matcher matcher, boolean sends, int source, int tag) {
            this.matcher = matcher;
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
                matcher.withdraw(tag, posted);
            }
        }

        // Unlike MPI, this transport can cancel a send, so a peer never reads memory that its owner has freed.
        @Override
        public void close() {
            cancel();
        }

        private void post(long address, int bytes, boolean mayBuffer) {
            posted = new Posted(sends, source, RawMemory.ALL.asSlice(address, bytes));
            matcher.post(tag, posted, mayBuffer);
        }
    }
}
