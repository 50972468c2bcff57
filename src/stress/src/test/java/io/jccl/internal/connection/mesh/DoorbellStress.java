package io.jccl.internal.connection.mesh;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.shm.HeapMapping;
import io.jccl.internal.connection.shm.HostMemory;
import io.jccl.internal.connection.shm.SharedHeap;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/**
 * Rank 1 connects to rank 0 while rank 0 answers the doorbell that rank 2 rang. The result is how many connections rank 0
 * has after the race, and how many after it has answered the doorbell once more.
 */
@JCStressTest
@Outcome(id = "2, 2", expect = ACCEPTABLE, desc = "The first search found rank 1.")
@Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "The doorbell was left set, so the second search found it.")
@Outcome(expect = FORBIDDEN, desc = "A ring was lost, so rank 1's messages would never be received.")
@State
public class DoorbellStress {
    private static final int RANKS = 3;
    private static final List<Transport> TRANSPORTS = ThreadTransport.connect(RANKS);
    private static final List<HostMemory> HOSTS =
            IntStream.range(0, RANKS).mapToObj(DoorbellStress::hostMemory).toList();

    private final List<Connections> ranks = new ArrayList<>();
    private final List<RecvConnection> sources = new ArrayList<>();

    /** Making a FIFO takes the sender a while, so the receiver starts at a varying time in order to meet its ring. */
    private final int delaySpins = ThreadLocalRandom.current().nextInt(256);

    public DoorbellStress() {
        List<Address> addresses = new ArrayList<>();
        for (HostMemory host : HOSTS) {
            addresses.add(new Address(addresses.size(), 1, 1, host.borrow(Connections.directoryBytes(host), true)));
        }
        for (int rank = 0; rank < RANKS; rank++) {
            ranks.add(new Connections(TRANSPORTS.get(rank), HOSTS.get(rank), addresses, rank, new int[RANKS]));
        }
        ranks.get(2).connectTo(0, Connections.NEAR_ENVELOPE_LANE);
    }

    @Actor
    public void sender() {
        ranks.get(1).connectTo(0, Connections.NEAR_ENVELOPE_LANE);
    }

    @Actor
    public void receiver(II_Result result) {
        for (int spin = 0; spin < delaySpins; spin++) {
            Thread.onSpinWait();
        }
        ranks.get(0).acceptEnvelopeSources(sources);
        result.r1 = sources.size();
    }

    @Arbiter
    public void afterwards(II_Result result) {
        ranks.get(0).acceptEnvelopeSources(sources);
        result.r2 = sources.size();
        ranks.forEach(Connections::free);
    }

    private static HostMemory hostMemory(int rank) {
        SharedHeap heap = SharedHeap.ofThisProcess();
        HeapMapping mapping = SharedHeap.map(heap.handle());
        return new HostMemory(
                heap,
                Map.of(
                        0,
                        new HostMemory.Near(0, mapping),
                        1,
                        new HostMemory.Near(1, mapping),
                        2,
                        new HostMemory.Near(2, mapping)),
                rank,
                "auto");
    }
}
