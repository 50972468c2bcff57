package io.jccl.internal.plan.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a plan's top level and its ranks. */
public final class PlanReader {
    private final List<Node> gpus;
    private final List<Map<BufferType, Integer>> chunksByRank = new ArrayList<>();
    private int blocks;
    private int ops;
    private int operands;

    private PlanReader(List<Node> gpus) {
        this.gpus = gpus;
    }

    public static PlanFile read(Node top) {
        Node gpus = top.get("gpus");
        if (gpus.items().isEmpty() || gpus.items().size() > Limits.RANKS) {
            throw gpus.fault("has " + gpus.items().size() + " ranks; the limit is 1 to " + Limits.RANKS);
        }
        Node first = gpus.items().getFirst();
        if (first.optional("inputchunks") != null && first.optional("input_chunks") == null) {
            throw first.get("inputchunks")
                    .fault(
                            "marks the old format of MSCCL++ 0.5 to 0.7; generate the plan again with MSCCL++ 0.8 or later");
        }
        return new PlanReader(gpus.items()).plan(top);
    }

    int ranks() {
        return gpus.size();
    }

    int chunks(int rank, BufferType area) {
        return chunksByRank.get(rank).getOrDefault(area, 0);
    }

    void count(Node op, int itsOperands) {
        operands += itsOperands;
        ops += itsOperands == 0 ? 1 : 0;
        if (ops > Limits.OPS || operands > Limits.OPERANDS) {
            throw op.fault(
                    "passes the limit of " + (ops > Limits.OPS ? Limits.OPS + " ops" : Limits.OPERANDS + " operands"));
        }
    }

    /** Runs {@code reading}. If it refuses the plan without naming a rank, {@code where} is added to the message. */
    static <T> T at(Object where, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Refusal refusal) {
            throw refusal.detail().startsWith("rank ") ? refusal : Refusal.invalid(where + ": " + refusal.detail());
        }
    }

    private PlanFile plan(Node top) {
        String collective = top.get("collective").text();
        Goal goal = Goal.named(collective);
        top.get("protocol").oneOf(List.of("simple", "ll"));
        boolean inPlace = top.get("inplace").isTrue();
        for (Node gpu : gpus) {
            int rank = chunksByRank.size();
            chunksByRank.add(at("rank " + rank, () -> chunkCounts(gpu, rank)));
        }
        int inputChunks = most(BufferType.INPUT, goal);
        int declaredOutput = most(BufferType.OUTPUT, goal);
        int outputChunks = goal == Goal.ALL_REDUCE && inPlace && declaredOutput == 0 ? inputChunks : declaredOutput;
        String objection = goal.objectionTo(inputChunks, outputChunks, ranks());
        if (objection != null) {
            throw top.get("collective")
                    .fault("needs " + objection + ", but they are " + inputChunks + " and " + outputChunks);
        }
        List<List<List<PlanOp>>> blocksByRank = IntStream.range(0, ranks())
                .mapToObj(rank -> at("rank " + rank, () -> blocksOf(rank)))
                .toList();
        Node alignment = top.optional("buffer_alignment");
        Node doubleScratch = top.optional("use_double_scratch_buffer");
        PlanFile plan = new PlanFile(
                top.get("name").text(),
                collective,
                goal,
                inPlace,
                alignment == null ? 16 : alignment.integer(1, Limits.BYTES),
                size(top.optional("min_message_size"), 0),
                size(top.optional("max_message_size"), Long.MAX_VALUE),
                doubleScratch != null && doubleScratch.isTrue() ? PlanFile.Scratch.DOUBLE : PlanFile.Scratch.SINGLE,
                inputChunks,
                outputChunks,
                blocksByRank);
        if (!plan.allowsSomeSize()) {
            throw top.fault("allows no message size: check min_message_size, max_message_size and buffer_alignment");
        }
        return plan;
    }

    static long size(@Nullable Node size, long fallback) {
        if (size != null && size.wholeNumber() < 0) {
            throw size.fault("is negative");
        }
        return size == null ? fallback : size.wholeNumber();
    }

    private static Map<BufferType, Integer> chunkCounts(Node gpu, int rank) {
        checkId(gpu, rank);
        return Map.of(
                BufferType.INPUT, gpu.get("input_chunks").integer(0, Limits.CHUNKS),
                BufferType.OUTPUT, gpu.get("output_chunks").integer(0, Limits.CHUNKS),
                BufferType.SCRATCH, gpu.get("scratch_chunks").integer(0, Limits.CHUNKS));
    }

    private int most(BufferType area, Goal goal) {
        int most = IntStream.range(0, ranks())
                .map(rank -> chunks(rank, area))
                .max()
                .orElseThrow();
        for (int rank = 0; rank < ranks() && goal != Goal.NONE; rank++) {
            if (chunks(rank, area) != most) {
                throw gpus.get(rank)
                        .fault("gives rank " + rank + " " + chunks(rank, area) + " "
                                + area.name().toLowerCase(Locale.ROOT) + " chunks, but another rank " + most);
            }
        }
        return most;
    }

    private List<List<PlanOp>> blocksOf(int rank) {
        RankTables tables = new RankTables(gpus.get(rank), rank, ranks());
        List<List<PlanOp>> read = new ArrayList<>();
        for (Node block : gpus.get(rank).get("threadblocks").items()) {
            if (++blocks > Limits.BLOCKS) {
                throw block.fault("passes the limit of " + Limits.BLOCKS + " thread blocks");
            }
            int id = read.size();
            read.add(at("rank " + rank + " tb " + id, () -> {
                checkId(block, id);
                return new OpReader(this, tables.forBlock(block), rank, id).read(block.get("ops"), "");
            }));
        }
        return read;
    }

    private static void checkId(Node entry, int position) {
        if (entry.get("id").wholeNumber() != position) {
            throw entry.get("id").fault("must equal its position, " + position);
        }
    }
}
