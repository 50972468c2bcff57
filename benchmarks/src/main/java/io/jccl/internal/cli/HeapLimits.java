package io.jccl.internal.cli;

import io.jccl.internal.bootstrap.Cgroups;
import io.jccl.internal.bootstrap.Cores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether the heaps of the ranks that share a machine's or a container's memory fit in it. */
final class HeapLimits {
    /** Above this share of the memory, heaps leave too little for the JVMs themselves, MPI and shared memory. */
    private static final double MAX_SHARE = 0.9;

    private static final double ADVISED_SHARE = 0.75;

    /** Memory that ranks may share. {@code id} is the same for all that do, and {@code kind} is for the reader. */
    record Pool(String id, String kind, long bytes) {}

    record Rank(long maxHeapBytes, List<Pool> pools) {
        static Rank ofThisProcess() throws IOException {
            String machine = Cores.ofThisProcess().machine();
            List<Pool> pools = new ArrayList<>();
            for (String line : Files.readAllLines(Path.of("/proc/meminfo"))) {
                if (line.startsWith("MemTotal:")) {
                    pools.add(new Pool(machine, "host", Long.parseLong(line.replaceAll("\\D", "")) << 10));
                }
            }
            Cgroups.OF_THIS_PROCESS
                    .memoryLimits()
                    .forEach((group, bytes) -> pools.add(new Pool(machine + group, "container", bytes)));
            return new Rank(Runtime.getRuntime().maxMemory(), pools);
        }
    }

    /** What the ranks that share a pool may take of it. */
    record Demand(Pool pool, int ranks, long heapBytes) {
        String finding() {
            return ranks + " rank(s) may take " + (heapBytes >> 20) + " MiB of the " + pool.kind + "'s "
                    + (pool.bytes >> 20) + " MiB";
        }

        @Nullable
        String problemAndCure() {
            return heapBytes <= MAX_SHARE * pool.bytes
                    ? null
                    : "with what they need beside their heaps that exceeds it, so the system may kill one; give java -Xmx"
                            + (advisedBytes() >> 20) + "m or less";
        }

        private long advisedBytes() {
            return (long) (ADVISED_SHARE * pool.bytes / ranks);
        }
    }

    private HeapLimits() {}

    /** The demand on the pool of {@code own} that is overdrawn, if any is, and that leaves each rank the least. */
    static Demand tightest(Rank own, List<Rank> all) {
        return own.pools.stream()
                .map(pool -> demandOn(pool, all))
                .min(Comparator.comparing((Demand demand) -> demand.problemAndCure() == null)
                        .thenComparingLong(Demand::advisedBytes))
                .orElseThrow();
    }

    private static Demand demandOn(Pool pool, List<Rank> all) {
        List<Rank> sharers = all.stream()
                .filter(rank -> rank.pools.stream().anyMatch(other -> other.id.equals(pool.id)))
                .toList();
        return new Demand(
                pool,
                sharers.size(),
                sharers.stream().mapToLong(Rank::maxHeapBytes).sum());
    }
}
