package io.jccl.internal.plan.parse;

import io.jccl.internal.plan.parse.PlanOp.Counter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Resolves the ids in an op. An id indexes its thread block's table, whose entry indexes the rank's. Each channel type
 * has its own tables.
 */
final class RankTables {
    static final List<String> CHANNEL_TYPES = List.of("memory", "port", "switch");

    /** The same buffer of one or more ranks. */
    record Buffers(List<Integer> ranks, BufferType area) {}

    /** The tables of one thread block. */
    record Block(
            Map<String, List<Counter>> channels,
            List<Buffers> groups,
            Map<String, List<Buffers>> remotes,
            List<Counter> semaphores) {
        /** The counter that this rank signals on a channel. The other direction has its own. */
        Counter channel(String type, Node id) {
            return id.entryOf(channels.getOrDefault(type, List.of()), "the block's list of " + type + " channels");
        }

        Buffers group(Node id) {
            return id.entryOf(groups, "the block's list of switch channels");
        }

        Buffers remote(String type, Node id) {
            return id.entryOf(remotes.getOrDefault(type, List.of()), "the block's list of " + type + " remote buffers");
        }
    }

    private final Map<String, List<Counter>> channels = new HashMap<>();
    private final List<Buffers> groups = new ArrayList<>();
    private final List<Buffers> remotes = new ArrayList<>();
    private final List<Counter> semaphores = new ArrayList<>();

    RankTables(Node gpu, int rank, int ranks) {
        Map<String, Integer> channelsSoFar = new HashMap<>();
        for (Node entry : gpu.itemsOf("channels")) {
            String type = entry.get("channel_type").oneOf(CHANNEL_TYPES);
            if (type.equals("switch")) {
                addGroups(entry, ranks);
                continue;
            }
            for (Node peerId : entry.get("connected_to").items()) {
                int peer = peerId.integer(0, ranks - 1);
                int number = channelsSoFar.merge(type + peer, 1, Integer::sum) - 1;
                channels.computeIfAbsent(type, _ -> new ArrayList<>()).add(new Counter(type, rank, peer, number, 0));
            }
        }
        for (Node remote : gpu.itemsOf("remote_buffers")) {
            remotes.add(new Buffers(List.of(remote.get("rank").integer(0, ranks - 1)), area(remote.get("type"))));
        }
        for (Node semaphore : gpu.itemsOf("semaphores")) {
            semaphores.add(new Counter(
                    "semaphore",
                    rank,
                    rank,
                    semaphores.size(),
                    semaphore.get("init_value").integer(0, Limits.BYTES)));
        }
    }

    static BufferType area(Node type) {
        return switch (type.oneOf(List.of("i", "o", "s"))) {
            case "i" -> BufferType.INPUT;
            case "o" -> BufferType.OUTPUT;
            default -> BufferType.SCRATCH;
        };
    }

    Block forBlock(Node block) {
        Block view = new Block(new HashMap<>(), new ArrayList<>(), new HashMap<>(), semaphores);
        for (Node entry : block.itemsOf("channels")) {
            String type = entry.get("channel_type").oneOf(CHANNEL_TYPES);
            for (Node id : entry.get("channel_ids").items()) {
                if (type.equals("switch")) {
                    view.groups().add(id.entryOf(groups, "the rank's list of switch groups"));
                } else {
                    view.channels()
                            .computeIfAbsent(type, _ -> new ArrayList<>())
                            .add(id.entryOf(
                                    channels.getOrDefault(type, List.of()),
                                    "the rank's list of " + type + " channels"));
                }
            }
        }
        for (Node entry : block.itemsOf("remote_buffer_refs")) {
            List<Buffers> ofType = view.remotes()
                    .computeIfAbsent(entry.get("access_channel_type").oneOf(CHANNEL_TYPES), _ -> new ArrayList<>());
            entry.get("remote_buffer_ids")
                    .items()
                    .forEach(id -> ofType.add(id.entryOf(remotes, "the rank's remote_buffers")));
        }
        return view;
    }

    private void addGroups(Node entry, int ranks) {
        Node olderKey = entry.optional("buff");
        BufferType area =
                area(olderKey != null && entry.optional("buffer_type") == null ? olderKey : entry.get("buffer_type"));
        for (Node group : entry.get("rank_groups").items()) {
            List<Integer> members = group.get("ranks").items().stream()
                    .map(member -> member.integer(0, ranks - 1))
                    .toList();
            if (members.isEmpty() || Set.copyOf(members).size() < members.size()) {
                throw group.get("ranks").fault("must list at least one rank, and none twice");
            }
            groups.add(new Buffers(members, area));
        }
    }
}
