import io.jccl.Jccl;
import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.Counter;
import io.jccl.api.DataType;
import io.jccl.api.Received;
import io.jccl.api.Request;
import io.jccl.api.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A master-worker sweep: by which gap are the most pairs of primes below a million apart? Workers take tasks from a counter, look
 * primes up in a table that each host holds once, and report to the master as they finish.
 */
public final class ParameterSweep {
    private static final int LIMIT = 1_000_000;
    private static final int GAPS = 60;
    private static final int MASTER = 0;

    record Result(int gap, int pairs) {}

    private ParameterSweep() {}

    public static void main(String[] arguments) {
        try (Communicator world = Jccl.init();
                Communicator host = world.splitByHost();
                Counter nextGap = world.counter(1);
                Arena arena = Arena.ofShared()) {
            MemorySegment composite =
                    world.allocateShared(arena, DataType.INT8, LIMIT).segment();
            if (host.rank() == 0) {
                sieve(composite);
            }
            host.barrier();

            Values<Result> results = world.values(Codec.json(Result.class));
            List<Request> reports = new ArrayList<>();
            if (world.rank() != MASTER || world.size() == 1) {
                for (long gap = nextGap.getAndAdd(1); gap <= GAPS; gap = nextGap.getAndAdd(1)) {
                    reports.add(results.sendAsync(countPairs(composite, (int) gap), MASTER, 0));
                }
            }
            if (world.rank() == MASTER) {
                collect(results, world.size());
            }
            Request.awaitAll(reports);
        }
    }

    private static void collect(Values<Result> results, int ranks) {
        Result best = new Result(0, 0);
        int[] tasks = new int[ranks];
        for (int i = 0; i < GAPS; i++) {
            Received<Result> report = results.recvFrom(Communicator.ANY_SOURCE, 0);
            tasks[report.source()]++;
            best = report.value().pairs() > best.pairs() ? report.value() : best;
        }
        IO.println("tasks by rank " + Arrays.toString(tasks));
        IO.println("best gap " + best.gap() + " with " + best.pairs() + " pairs");
    }

    private static void sieve(MemorySegment composite) {
        for (long prime = 2; prime * prime < LIMIT; prime++) {
            for (long multiple = prime * prime; multiple < LIMIT; multiple += prime) {
                composite.set(ValueLayout.JAVA_BOOLEAN, multiple, true);
            }
        }
    }

    private static Result countPairs(MemorySegment composite, int gap) {
        int pairs = 0;
        for (long n = 2; n + gap < LIMIT; n++) {
            if (!composite.get(ValueLayout.JAVA_BOOLEAN, n) && !composite.get(ValueLayout.JAVA_BOOLEAN, n + gap)) {
                pairs++;
            }
        }
        return new Result(gap, pairs);
    }
}
