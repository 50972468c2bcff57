package io.jccl.internal.plan.parse;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.plan.parse.PlanOp.Counter;
import io.jccl.internal.plan.parse.PlanOp.Operand;
import io.jccl.internal.plan.parse.PlanOp.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns MSCCL's two-sided steps into a plan's one-sided ops.
 *
 * <p>A connection is a stream of chunks. The sender puts each chunk in fresh scratch at the receiver, and then signals.
 * A dependency between two thread blocks of a rank becomes a semaphore.
 */
final class MscclSteps {
    private static final List<String> TYPES = List.of("s", "r", "rcs", "rrs", "rrc", "rrcs", "cpy", "re", "nop");
    private static final int NONE = -1;
    private static final int MAX_CHANNEL = 1023;

    /** The ops of one step, and whether it tells other blocks that it is done. */
    private record Translated(Site site, List<PlanOp> ops, boolean announces) {}

    private record Dependency(Counter semaphore, int block, int step) {}

    private final List<Node> gpus;
    private final int inputChunks;
    private final int outputChunks;
    private final Map<Counter, Integer> sentChunks = new HashMap<>();
    private final Map<Counter, Integer> receivedChunks = new HashMap<>();
    private final Map<Counter, Integer> streamStarts = new HashMap<>();
    private final List<Dependency> dependencies = new ArrayList<>();
    private int blocks;
    private int steps;
    private int operands;

    MscclSteps(List<Node> gpus, int inputChunks, int outputChunks) {
        this.gpus = gpus;
        this.inputChunks = inputChunks;
        this.outputChunks = outputChunks;
    }

    List<List<List<PlanOp>>> translate() {
        return IntStream.range(0, gpus.size()).mapToObj(this::blocksOf).toList();
    }

    private List<List<PlanOp>> blocksOf(int rank) {
        List<Node> elements = MscclReader.byId(gpus.get(rank).itemsOf("tb"), Limits.BLOCKS);
        List<NavigableMap<Integer, Translated>> translated = new ArrayList<>();
        Set<Counter> connections = new HashSet<>();
        dependencies.clear();
        for (Node block : elements) {
            if (++blocks > Limits.BLOCKS) {
                throw block.fault("passes the limit of " + Limits.BLOCKS + " thread blocks");
            }
            Counter out = connection(block, "send", rank, connections);
            Counter in = connection(block, "recv", rank, connections);
            translated.add(new BlockReader(rank, translated.size(), elements.size(), out, in).read(block));
        }
        for (Dependency dependency : dependencies) {
            // In MSCCL a thread block's flag holds the last step that it announced,
            // so a later step also satisfies the dependency.
            translated.get(dependency.block()).tailMap(dependency.step(), true).values().stream()
                    .filter(Translated::announces)
                    .findFirst()
                    .ifPresent(step -> step.ops().add(new PlanOp.Signal(step.site(), dependency.semaphore(), false)));
        }
        return translated.stream()
                .map(block -> block.values().stream()
                        .flatMap(step -> step.ops().stream())
                        .toList())
                .toList();
    }

    private @Nullable Counter connection(Node block, String direction, int rank, Set<Counter> taken) {
        Node named = block.get(direction);
        int peer = named.integer(NONE, gpus.size() - 1);
        int channel = block.get("chan").integer(0, MAX_CHANNEL);
        if (peer == NONE) {
            return null;
        } else if (peer == rank) {
            throw named.fault("is the block's own rank; use a cpy step");
        }
        boolean sends = direction.equals("send");
        Counter connection = new Counter(Counter.MESSAGE, sends ? rank : peer, sends ? peer : rank, channel, 0);
        if (!taken.add(connection)) {
            throw named.fault(
                    "is " + peer + " on channel " + channel + ", as in an earlier block; use another channel");
        }
        return connection;
    }

    /**
     * The scratch for a connection's next chunks. It lies above any scratch that a file can name, so the two never
     * collide.
     */
    private Operand nextChunks(Counter connection, Map<Counter, Integer> progress, int count, Node step) {
        int end = progress.merge(connection, count, Integer::sum);
        if (end > Limits.CHUNKS) {
            throw step.fault("passes the limit of " + Limits.CHUNKS + " chunks on a connection");
        }
        streamStarts.putIfAbsent(connection, (streamStarts.size() + 1) * Limits.CHUNKS);
        return new Operand(
                connection.to(),
                BufferType.SCRATCH,
                requireNonNull(streamStarts.get(connection)) + end - count,
                count,
                false);
    }

    private final class BlockReader {
        private final int rank;
        private final int block;
        private final int blocksOfRank;
        private final @Nullable Counter out;
        private final @Nullable Counter in;

        BlockReader(int rank, int block, int blocksOfRank, @Nullable Counter out, @Nullable Counter in) {
            this.rank = rank;
            this.block = block;
            this.blocksOfRank = blocksOfRank;
            this.out = out;
            this.in = in;
        }

        NavigableMap<Integer, Translated> read(Node element) {
            NavigableMap<Integer, Node> numbered = new TreeMap<>();
            for (Node step : element.itemsOf("step")) {
                if (++steps > Limits.OPS) {
                    throw step.fault("passes the limit of " + Limits.OPS + " ops");
                } else if (numbered.put(step.get("s").integer(0, Limits.OPS), step) != null) {
                    throw step.get("s").fault("is given to two steps of the block; keep one");
                }
            }
            NavigableMap<Integer, Translated> translated = new TreeMap<>();
            numbered.forEach((number, step) -> translated.put(number, translate(number, step)));
            return translated;
        }

        private Translated translate(int number, Node step) {
            String type = step.get("type").oneOf(TYPES);
            Site site = new Site(rank, block, number + " (" + type + ", line " + step.line() + ")");
            List<PlanOp> ops = new ArrayList<>();
            int awaited = step.get("depid").integer(NONE, blocksOfRank - 1);
            if (awaited != NONE) {
                Counter semaphore = new Counter("semaphore", rank, rank, dependencies.size(), 0);
                dependencies.add(
                        new Dependency(semaphore, awaited, step.get("deps").integer(0, Limits.OPS)));
                ops.add(new PlanOp.Wait(site, semaphore));
            }
            if (!type.equals("nop")) {
                addMove(type, step, site, ops);
            }
            return new Translated(site, ops, step.get("hasdep").isTrue());
        }

        private void addMove(String type, Node step, Site site, List<PlanOp> ops) {
            int count = step.get("cnt").integer(1, Limits.CHUNKS);
            List<Operand> sources = new ArrayList<>();
            List<Operand> targets = new ArrayList<>();
            if (type.equals("re")) {
                sources.add(local(step, "dst", count));
            } else if (type.startsWith("r")) {
                Counter from = required(in, "recv", step);
                sources.add(nextChunks(from, receivedChunks, count, step));
                ops.addAll(Collections.nCopies(count, new PlanOp.Wait(site, from)));
            }
            if (!type.equals("r") && !type.equals("rcs")) {
                sources.add(local(step, "src", count));
            }
            if (!type.equals("s") && !type.equals("rrs")) {
                targets.add(local(step, "dst", count));
            }
            Counter to = type.endsWith("s") ? required(out, "send", step) : null;
            if (to != null) {
                targets.add(nextChunks(to, sentChunks, count, step));
            }
            operands += count * (sources.size() + targets.size());
            if (operands > Limits.OPERANDS) {
                throw step.fault("passes the limit of " + Limits.OPERANDS + " operands");
            }
            ops.add(new PlanOp.Move(site, sources, targets, "sum", PlanOp.Share.WHOLE, null, false));
            if (to != null) {
                ops.addAll(Collections.nCopies(count, new PlanOp.Signal(site, to, false)));
            }
        }

        private Operand local(Node step, String side, int count) {
            BufferType area = switch (step.get(side + "buf").oneOf(List.of("i", "o", "s"))) {
                case "i" -> BufferType.INPUT;
                case "o" -> BufferType.OUTPUT;
                default -> BufferType.SCRATCH;
            };
            int chunks = area == BufferType.SCRATCH
                    ? gpus.get(rank).get("s_chunks").integer(0, Limits.CHUNKS)
                    : area == BufferType.INPUT ? inputChunks : outputChunks;
            Node offset = step.get(side + "off");
            int index = offset.integer(0, Limits.CHUNKS);
            if (index + count > chunks) {
                throw offset.fault("is " + index + " with cnt " + count + ", beyond the " + chunks + " chunks of rank "
                        + rank + "'s " + area.name().toLowerCase(Locale.ROOT));
            }
            return new Operand(rank, area, index, count, false);
        }

        private static Counter required(@Nullable Counter connection, String direction, Node step) {
            if (connection == null) {
                throw step.get("type").fault("needs a peer, but its block's \"" + direction + "\" is -1");
            }
            return connection;
        }
    }
}
