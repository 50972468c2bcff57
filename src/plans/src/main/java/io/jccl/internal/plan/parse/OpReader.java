package io.jccl.internal.plan.parse;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.plan.parse.PlanOp.Counter;
import io.jccl.internal.plan.parse.PlanOp.Move;
import io.jccl.internal.plan.parse.PlanOp.Operand;
import io.jccl.internal.plan.parse.PlanOp.Share;
import io.jccl.internal.plan.parse.PlanOp.Site;
import io.jccl.internal.plan.parse.RankTables.Buffers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one thread block's ops into instructions. */
record OpReader(PlanReader plan, RankTables.Block tables, int rank, int block) {
    private static final List<String> NAMES = Stream.concat(
                    DataOp.BY_NAME.keySet().stream(),
                    Stream.of(
                            "glre",
                            "nop",
                            "signal",
                            "rlxsignal",
                            "wait",
                            "rlxwait",
                            "flush",
                            "barrier",
                            "sem_release",
                            "sem_acquire",
                            "pipeline"))
            .sorted()
            .toList();

    /** {@code prefix} is the number of the pipeline that holds these ops, if one does. */
    List<PlanOp> read(Node ops, String prefix) {
        List<PlanOp> instructions = new ArrayList<>();
        for (int i = 0; i < ops.items().size(); i++) {
            Node op = ops.items().get(i);
            String number = prefix + i;
            plan.count(op, 0);
            String name = PlanReader.at(
                    new Site(rank, block, number), () -> op.get("name").oneOf(NAMES));
            Site site = new Site(rank, block, number + " (" + name + ")");
            instructions.addAll(PlanReader.at(site, () -> read(op, name, number, site)));
        }
        return instructions;
    }

    private List<? extends PlanOp> read(Node op, String name, String number, Site site) {
        return switch (name) {
            case "nop" -> List.of();
            case "signal", "rlxsignal" ->
                channels(op, "memory", "port")
                        .map(out -> new PlanOp.Signal(site, out, out.type().equals("port")))
                        .toList();
            case "wait", "rlxwait" ->
                channels(op, "memory", "port")
                        .map(out -> new PlanOp.Wait(site, new Counter(out.type(), out.to(), rank, out.number(), 0)))
                        .toList();
            case "flush" ->
                channels(op, "port").map(out -> new PlanOp.Flush(site, out)).toList();
            case "sem_release" ->
                semaphores(op)
                        .map(semaphore -> new PlanOp.Signal(site, semaphore, false))
                        .toList();
            case "sem_acquire" ->
                semaphores(op)
                        .map(semaphore -> new PlanOp.Wait(site, semaphore))
                        .toList();
            case "barrier" ->
                List.of(new PlanOp.Barrier(
                        site,
                        op.get("barrier_id").integer(0, Integer.MAX_VALUE),
                        op.get("num_threadblocks").integer(1, Limits.BLOCKS)));
            case "pipeline" -> List.of(pipeline(op, number, site));
            case "glre" -> List.of(groupReduce(op, site));
            default -> moves(op, name, site);
        };
    }

    private Stream<Counter> channels(Node op, String... types) {
        String type = op.get("channel_type").oneOf(List.of(types));
        return counted(op.get("channel_ids")).stream().map(id -> tables.channel(type, id));
    }

    private Stream<Counter> semaphores(Node op) {
        return counted(op.get("semaphore_ids")).stream()
                .map(id -> id.entryOf(tables.semaphores(), "the rank's semaphores"));
    }

    private List<Node> counted(Node list) {
        plan.count(list, list.items().size());
        return list.items();
    }

    private PlanOp pipeline(Node op, String number, Site site) {
        if (number.contains(".")) {
            throw op.get("name").fault("is a pipeline inside a pipeline, and they do not nest");
        }
        Node context = op.get("iter_context");
        return new PlanOp.Pipeline(
                site,
                context.get("unit_size").integer(1, Limits.BYTES),
                context.get("num_chunks").integer(1, Limits.CHUNKS),
                read(op.get("ops"), number + "."));
    }

    private PlanOp groupReduce(Node op, Site site) {
        Node ids = op.get("channel_ids");
        DataOp.lettersFor("G+", ids);
        List<Operand> sources =
                operands(tables.group(ids.items().getFirst()), op.get("buffer_offset"), op.get("size"), false);
        return move(op, site, sources, operand(op.get("dst_chunk"), 'L', ""), null, true);
    }

    private List<PlanOp> moves(Node op, String name, Site site) {
        DataOp form = requireNonNull(DataOp.BY_NAME.get(name));
        String type =
                form.channelTypes().isEmpty() ? "" : op.get("channel_type").oneOf(form.channelTypes());
        boolean onPort = type.equals("port");
        boolean sendsPacked = onPort && name.equals("ppkt");
        List<List<Operand>> sources = operands(op.get("src_buff"), sendsPacked ? "l+" : form.sources(), type);
        List<List<Operand>> targets = operands(op.get("dst_buff"), form.targets(), type);
        if (!form.paired() && !onPort) {
            return List.of(move(
                    op,
                    site,
                    inSummingOrder(sources),
                    targets.stream().flatMap(List::stream).toList(),
                    null,
                    true));
        } else if (form.paired() && sources.size() != targets.size()) {
            throw op.get("dst_buff")
                    .fault("has " + targets.size() + " operands for " + sources.size() + " sources; they go in pairs");
        }
        List<Counter> ports = onPort ? channels(op, "port").toList() : List.of();
        List<PlanOp> instructions = new ArrayList<>();
        for (int j = 0; j < targets.size(); j++) {
            if (onPort
                    && (j >= ports.size()
                            || ports.get(j).to() != targets.get(j).getFirst().rank())) {
                throw op.get("channel_ids")
                        .fault("needs as entry " + j + " a channel to rank "
                                + targets.get(j).getFirst().rank() + ", where that operand is");
            }
            instructions.add(move(
                    op,
                    site,
                    sources.get(form.paired() ? j : 0),
                    targets.get(j),
                    onPort ? ports.get(j) : null,
                    !sendsPacked));
            if (name.startsWith("pws")) {
                instructions.add(new PlanOp.Signal(site, ports.get(j), true));
            }
        }
        if (name.equals("pwsf")) {
            ports.forEach(port -> instructions.add(new PlanOp.Flush(site, port)));
        }
        return instructions;
    }

    /**
     * Puts operands in the order in which they are summed: packets first, and then the plain operand, though the file
     * lists that first.
     */
    private static List<Operand> inSummingOrder(List<List<Operand>> sources) {
        return sources.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(source -> !source.packets()))
                .toList();
    }

    private static Move move(
            Node op,
            Site site,
            List<Operand> sources,
            List<Operand> targets,
            @Nullable Counter port,
            boolean awaitsPackets) {
        if (Stream.concat(sources.stream(), targets.stream())
                .anyMatch(operand -> operand.size() != sources.getFirst().size())) {
            throw op.fault("has operands of different sizes");
        }
        Node reduction = sources.size() > 1 ? op.optional("reduce_op") : null;
        Node group = op.optional("tbg_info");
        int blocks = group == null ? 1 : group.get("tbg_size").integer(1, Limits.BLOCKS);
        Share share = group == null ? Share.WHOLE : new Share(group.get("tb_id").integer(0, blocks - 1), blocks);
        return new Move(
                site,
                sources,
                targets,
                reduction == null ? "sum" : reduction.oneOf(List.of("sum", "min", "max")),
                share,
                port,
                awaitsPackets);
    }

    private List<List<Operand>> operands(Node list, String pattern, String channelType) {
        String letters = DataOp.lettersFor(pattern, list);
        return IntStream.range(0, letters.length())
                .mapToObj(i -> operand(list.items().get(i), letters.charAt(i), channelType))
                .toList();
    }

    /** Reads an operand. One that names a switch group becomes an operand for each rank of the group. */
    private List<Operand> operand(Node operand, char letter, String channelType) {
        Buffers buffers = switch (Character.toUpperCase(letter)) {
            case 'L' -> new Buffers(List.of(rank), RankTables.area(operand.get("type")));
            case 'R' -> tables.remote(channelType, operand.get("buffer_id"));
            default -> tables.group(operand.get("switch_channel_id"));
        };
        return operands(buffers, operand.get("index"), operand.get("size"), Character.isLowerCase(letter));
    }

    private List<Operand> operands(Buffers buffers, Node indexNode, Node sizeNode, boolean packets) {
        int index = indexNode.integer(0, Limits.CHUNKS);
        int size = sizeNode.integer(1, Limits.CHUNKS);
        String buffer = buffers.area().name().toLowerCase(Locale.ROOT);
        if (packets && buffers.area() != BufferType.SCRATCH) {
            throw indexNode.fault("is of packets in the " + buffer + " buffer, but packets lie only in scratch");
        }
        plan.count(indexNode, buffers.ranks().size());
        for (int owner : buffers.ranks()) {
            if (index + size > plan.chunks(owner, buffers.area())) {
                throw indexNode.fault("is " + index + " with size " + size + ", beyond the "
                        + plan.chunks(owner, buffers.area()) + " chunks of rank " + owner + "'s " + buffer);
            }
        }
        return buffers.ranks().stream()
                .map(owner -> new Operand(owner, buffers.area(), index, size, packets))
                .toList();
    }
}
