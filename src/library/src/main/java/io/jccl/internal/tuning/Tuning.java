package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Choices that were measured on one layout, and take the cost model's place on communicators that have it.
 *
 * @param ranksOnHosts how many ranks each host had
 * @param rules for each collective, by increasing size
 * @param fabric the network as it was measured, which serves every layout; null if it was not
 */
public record Tuning(
        List<Integer> ranksOnHosts,
        boolean sharesMemory,
        Map<Collective, List<Rule>> rules,
        @Nullable Fabric fabric) {
    public static final Tuning NONE = new Tuning(List.of(), false, Map.of(), null);

    /**
     * How to run calls whose larger buffer has up to so many bytes.
     *
     * @param channels {@link Settings#AUTO} leaves it to the library; likewise {@code chunkBytes}
     */
    public record Rule(long upToBytes, String algorithm, int channels, int chunkBytes) {}

    public static Tuning of(Layout layout, Map<Collective, List<Rule>> rules) {
        Topology topology = layout.topology();
        return new Tuning(
                IntStream.range(0, topology.hosts()).mapToObj(topology::ranksOn).toList(),
                layout.sharesMemory(),
                rules,
                null);
    }

    public Tuning with(@Nullable Fabric network) {
        return new Tuning(ranksOnHosts, sharesMemory, rules, network);
    }

    /** Whether the rules are for this layout. */
    public boolean fits(Layout layout) {
        return !rules.isEmpty() && of(layout, rules).equals(with(null));
    }

    boolean namesForAllReduce(String algorithm) {
        for (Rule rule : rules.getOrDefault(Collective.ALL_REDUCE, List.of())) {
            if (rule.algorithm().equals(algorithm)) {
                return true;
            }
        }
        return false;
    }

    public String describeLayout() {
        String hosts = ranksOnHosts.size() == 1 ? "1 host" : ranksOnHosts.size() + " hosts " + ranksOnHosts;
        return ranksOnHosts.stream().mapToInt(Integer::intValue).sum() + " ranks on " + hosts + " with shm="
                + (sharesMemory ? "on" : "off");
    }

    @Nullable
    Rule ruleFor(Collective collective, long bytes) {
        List<Rule> ofCollective = rules.getOrDefault(collective, List.of());
        int index = ruleIndex(collective, bytes);
        return index < ofCollective.size() ? ofCollective.get(index) : null;
    }

    /** How many of the collective's rules are for smaller calls. */
    int ruleIndex(Collective collective, long bytes) {
        int index = 0;
        for (Rule rule : rules.getOrDefault(collective, List.of())) {
            index += rule.upToBytes() < bytes ? 1 : 0;
        }
        return index;
    }
}
