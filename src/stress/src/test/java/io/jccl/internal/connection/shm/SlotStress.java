package io.jccl.internal.connection.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.connection.net.Route;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Two ranks send to each other in slots, which they trade. The ranks last from state to state, so every slot changes hands often. */
@JCStressTest
@Outcome(id = "(empty|intact), (empty|intact)", expect = ACCEPTABLE, desc = "Each slot has one owner at a time.")
@Outcome(expect = FORBIDDEN, desc = "A slot was written while its message was unread, or read before it was written.")
@State
public class SlotStress {
    private static final Rank FIRST = new Rank(0);
    private static final Rank SECOND = new Rank(1);

    static {
        FIRST.acceptFrom(SECOND);
        SECOND.acceptFrom(FIRST);
    }

    /** It tries to send more than its peer takes, so it has all its slots in flight and reuses each as soon as it is returned. */
    @Actor
    public void first(LL_Result result) {
        result.r1 = FIRST.exchange(8);
    }

    @Actor
    public void second(LL_Result result) {
        result.r2 = SECOND.exchange(1);
    }

    private static final class Rank {
        private static final int WORDS = 32;
        private static final int BYTES = WORDS * Long.BYTES;
        private static final ProtocolThresholds SLOTS_ONLY =
                ProtocolThresholds.of("simple", 1, ProtocolThresholds.Traffic.EXCHANGE);

        private final SharedHeap heap = SharedHeap.ofThisProcess();
        private final Route unused =
                new Route(new Leftovers(ThreadTransport.connect(1).getFirst()), 0, 0, 0, 0, true);
        private final long[] message = new long[WORDS];
        private final Region source = Region.of(MemorySegment.ofArray(message));
        private final ShmArena arena;
        private final long fifo;
        private final SendConnection out;
        private RecvConnection in;

        /** A message's words all hold its number. One rank's numbers are even, and the other's odd. */
        private long nextSent;

        private long nextExpected;

        Rank(int rank) {
            Map<Integer, HostMemory.Near> near =
                    Map.of(0, new HostMemory.Near(0, heap.mapping()), 1, new HostMemory.Near(1, heap.mapping()));
            arena = new ShmArena(new HostMemory(heap, near, rank, "simple"));
            fifo = arena.allocate(arena.fifoBytes(), true);
            out = new ShmSendConnection(arena, fifo, arena.slots(0), unused);
            nextSent = 2L + rank;
        }

        void acceptFrom(Rank peer) {
            in = new ShmRecvConnection(arena, heap.mapping(), peer.fifo, arena.slots(0), unused);
            nextExpected = peer.nextSent;
        }

        String exchange(int sends) {
            for (int i = 0; i < sends; i++) {
                Arrays.fill(message, nextSent);
                nextSent += out.send(0, null, source, 0, BYTES, SLOTS_ONLY) == Progress.DONE ? 2 : 0;
            }
            String outcome = "empty";
            for (int i = 0; i < 2 && in.poll(BYTES, RecvConnection.NOWHERE); i++) {
                for (int at = 0; at < BYTES; at += Long.BYTES) {
                    if (RawMemory.getLong(in.pieceAddress() + at) != nextExpected) {
                        return "corrupt";
                    }
                }
                in.release();
                nextExpected += 2;
                outcome = "intact";
            }
            return outcome;
        }
    }
}
