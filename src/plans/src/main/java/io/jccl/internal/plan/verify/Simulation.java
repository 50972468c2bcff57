package io.jccl.internal.plan.verify;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.plan.parse.Limits;
import io.jccl.internal.plan.parse.PlanFile;
import io.jccl.internal.plan.parse.PlanOp;
import io.jccl.internal.plan.parse.PlanOp.Move;
import io.jccl.internal.plan.parse.PlanOp.Operand;
import io.jccl.internal.plan.parse.Refusal;
import io.jccl.internal.plan.verify.SymbolicMemory.Access;
import io.jccl.internal.plan.verify.SymbolicMemory.Place;
import io.jccl.internal.plan.verify.SymbolicMemory.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan on symbols, at one chunk size, for one call or several back to back.
 *
 * <p>It runs one interleaving, but looks for races by the happens-before order, which holds in all of them. If there is
 * no race, every interleaving gives the values found here.
 */
final class Simulation {
    private final PlanFile plan;
    private final int calls;
    private final Limits limits;
    private final Counters counters;
    private final SymbolicMemory memory;
    private final Ports ports;
    private final Barriers barriers;
    private final Results results;
    private final List<List<Block>> blocksByRank = new ArrayList<>();
    private final List<Strand> callers = new ArrayList<>();
    private final int[] callOfRank;
    private int strands;

    Simulation(PlanFile plan, long chunkBytes, int calls, Counters counters, Limits limits) {
        this.plan = plan;
        this.calls = calls;
        this.counters = counters;
        this.limits = limits;
        this.callOfRank = new int[plan.ranks()];
        for (List<List<PlanOp>> blocks : plan.blocksByRank()) {
            int rank = callers.size();
            callers.add(newStrand());
            blocksByRank.add(blocks.stream()
                    .map(block -> new Block(
                            rank, Action.unroll(block, chunkBytes, plan.alignmentBytes(), limits), newStrand()))
                    .toList());
        }
        this.memory = new SymbolicMemory(plan, chunkBytes, blocks().flatMap(block -> block.actions.stream()), limits);
        this.ports = new Ports(this::newStrand, limits);
        this.barriers = new Barriers(memory::noteRace);
        this.results = new Results(plan, memory);
    }

    void run() {
        IntStream.range(0, plan.ranks()).forEach(this::beginCall);
        for (boolean moved = true; moved; ) {
            moved = false;
            for (int rank = 0; rank < plan.ranks(); rank++) {
                moved |= callOfRank[rank] < calls && runRank(rank);
            }
        }
    }

    Results results() {
        return results;
    }

    @Nullable
    Refusal race() {
        return memory.firstRace();
    }

    /** Says who waits for whom, if the run did not end. */
    @Nullable
    Refusal deadlock() {
        List<String> stuck = blocks().filter(block -> !block.isFinished())
                .map(this::describeWait)
                .toList();
        int shown = Math.min(stuck.size(), 6);
        return stuck.isEmpty()
                ? null
                : Refusal.deadlock(String.join("; ", stuck.subList(0, shown))
                        + (shown < stuck.size() ? "; and " + (stuck.size() - shown) + " more blocks wait" : ""));
    }

    private boolean runRank(int rank) {
        boolean moved = false;
        List<Block> blocks = blocksByRank.get(rank);
        limits.spend(1 + blocks.size());
        for (Block block : blocks) {
            while (!block.isFinished() && !block.atBarrier && perform(block)) {
                moved = true;
            }
        }
        if (!blocks.stream().allMatch(Block::isFinished)) {
            return moved;
        }
        Strand caller = callers.get(rank);
        blocks.forEach(block -> caller.follow(block.strand.now()));
        ports.drain(rank, caller);
        results.endCall(rank, callOfRank[rank]++, caller.advance());
        if (callOfRank[rank] < calls) {
            beginCall(rank);
        }
        return true;
    }

    private void beginCall(int rank) {
        Moment start = callers.get(rank).advance();
        results.beginCall(rank, callOfRank[rank], start);
        for (Block block : blocksByRank.get(rank)) {
            block.next = 0;
            block.strand.follow(start);
        }
    }

    /** Returns false if the block must wait. */
    private boolean perform(Block block) {
        Strand strand = block.strand;
        limits.spend(4);
        switch (block.action().instruction()) {
            case Move move -> {
                if (move.awaitsPackets() && !awaitPackets(block, move)) {
                    return false;
                } else if (move.port() == null) {
                    move(block, move, strand.advance());
                } else {
                    ports.enqueue(move.port(), strand, later -> move(block, move, later));
                }
            }
            case PlanOp.Signal signal
            when signal.queued() ->
                ports.enqueue(signal.counter(), strand, later -> counters.signal(signal.counter(), later));
            case PlanOp.Signal signal -> counters.signal(signal.counter(), strand.advance());
            case PlanOp.Wait wait -> {
                if (!counters.tryWait(wait, strand)) {
                    return false;
                }
            }
            case PlanOp.Flush flush -> ports.flush(flush.port(), strand);
            case PlanOp.Barrier barrier -> {
                barriers.arrive(barrier, block);
                return true;
            }
            case PlanOp.Pipeline _ -> throw new IllegalStateException("pipelines are unrolled");
        }
        block.next++;
        return true;
    }

    private boolean awaitPackets(Block block, Move move) {
        if (firstMissingPackets(block, move) != null) {
            return false;
        }
        packetsOf(block, move).forEach(place -> {
            SymbolicMemory.Cell cell = memory.get(place);
            Access write = requireNonNull(cell.lastWrite);
            if (cell.packetCall > callOfRank[block.rank]) {
                memory.noteRace(write.who() + " overwrites the packets in " + place + " before " + move.site()
                        + " has read those of the call before; set use_double_scratch_buffer");
            }
            block.strand.follow(write.moment());
        });
        return true;
    }

    private @Nullable Place firstMissingPackets(Block block, Move move) {
        return packetsOf(block, move)
                .filter(place -> memory.get(place).packetCall < callOfRank[block.rank])
                .findFirst()
                .orElse(null);
    }

    private Stream<Place> packetsOf(Block block, Move move) {
        return move.sources().stream()
                .filter(Operand::packets)
                .flatMap(source ->
                        cellsOf(block.action()).mapToObj(cell -> memory.place(source, cell, callOfRank[block.rank])));
    }

    private LongStream cellsOf(Action action) {
        return LongStream.range(memory.cellAt(action.startBytes()), memory.cellAt(action.endBytes()));
    }

    // Read all the sources before storing anything, because a target may also be a source.
    private void move(Block block, Move move, Moment moment) {
        int call = callOfRank[block.rank];
        Access access = new Access(moment, call == 0 ? move.site() : move.site() + " in call " + (call + 1));
        List<Value> sums = cellsOf(block.action())
                .mapToObj(cell -> results.sum(
                        move,
                        move.sources().stream()
                                .map(source -> memory.read(memory.place(source, cell, call), access))
                                .toList()))
                .toList();
        long firstCell = memory.cellAt(block.action().startBytes());
        for (Operand target : move.targets()) {
            for (int i = 0; i < sums.size(); i++) {
                memory.write(
                        memory.place(target, firstCell + i, call),
                        results.sentTo(target.rank(), sums.get(i)),
                        access,
                        call);
            }
        }
        if (move.targets().size() + move.sources().size() > 2 || sums.size() > 1) {
            checkNoShiftedOverlap(block, move, firstCell, sums.size());
        }
    }

    // An op's GPU threads run in any order, so it is a race to store one element where another element is read from.
    private void checkNoShiftedOverlap(Block block, Move move, long firstCell, int count) {
        Map<Place, Integer> readFor = new HashMap<>();
        for (int i = 0; i < count; i++) {
            for (Operand source : move.sources()) {
                readFor.put(memory.place(source, firstCell + i, callOfRank[block.rank]), i);
            }
        }
        for (int i = 0; i < count; i++) {
            for (Operand target : move.targets()) {
                Place place = memory.place(target, firstCell + i, callOfRank[block.rank]);
                if (readFor.getOrDefault(place, i) != i) {
                    memory.noteRace(
                            move.site() + " writes " + place + ", which it also reads for another part of the same op");
                }
            }
        }
    }

    private String describeWait(Block block) {
        PlanOp instruction = block.action().instruction();
        String inCall = callOfRank[block.rank] == 0 ? "" : " in call " + (callOfRank[block.rank] + 1);
        return instruction.site() + inCall + " waits for "
                + switch (instruction) {
                    case PlanOp.Wait wait -> "a signal on " + wait.counter() + signallerOf(wait.counter());
                    case PlanOp.Barrier barrier ->
                        barrier.blocks() + " blocks of its rank to reach barrier " + barrier.id();
                    default ->
                        "packets in " + firstMissingPackets(block, (Move) instruction)
                                + ", which nobody writes before then";
                };
    }

    private String signallerOf(PlanOp.Counter counter) {
        for (Block other : blocksByRank.get(counter.from())) {
            for (Action action : other.actions.subList(other.next, other.actions.size())) {
                limits.spend(1);
                if (action.instruction() instanceof PlanOp.Signal signal
                        && signal.counter().equals(counter)) {
                    return ", which " + signal.site() + " never gets to send";
                }
            }
        }
        return ", and rank " + counter.from() + " has no more to send";
    }

    private Stream<Block> blocks() {
        return blocksByRank.stream().flatMap(List::stream);
    }

    private Strand newStrand() {
        return new Strand(strands++, limits);
    }
}
