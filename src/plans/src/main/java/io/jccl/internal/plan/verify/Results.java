package io.jccl.internal.plan.verify;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.plan.parse.BufferType;
import io.jccl.internal.plan.parse.Goal;
import io.jccl.internal.plan.parse.PlanFile;
import io.jccl.internal.plan.parse.PlanOp;
import io.jccl.internal.plan.parse.Refusal;
import io.jccl.internal.plan.verify.SymbolicMemory.Access;
import io.jccl.internal.plan.verify.SymbolicMemory.Place;
import io.jccl.internal.plan.verify.SymbolicMemory.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The callers' side of a {@link Simulation}: they fill the buffers before a call, and check them after it. */
final class Results {
    private final PlanFile plan;
    private final SymbolicMemory memory;
    private final Terms terms = new Terms();
    private final Flow.Maker flows = new Flow.Maker();
    private final Map<String, PlanOp.Site> firstUseOfReduction = new LinkedHashMap<>();
    private final Map<Integer, Set<Integer>> termsOfChunk = new HashMap<>();
    private final Map<List<Integer>, Boolean> isReduction = new HashMap<>();
    private final List<List<@Nullable Flow>> outputsByRank = new ArrayList<>();

    /**
     * The root of a broadcast; or for a sendrecv, the distance back to each rank's source. The file gives neither, so
     * it is inferred from the results.
     */
    private int origin = -1;

    private final Map<List<Integer>, Integer> termOfOutput = new HashMap<>();
    private boolean uniform = true;
    private boolean serial = true;
    private @Nullable Refusal firstWrong;

    Results(PlanFile plan, SymbolicMemory memory) {
        this.plan = plan;
        this.memory = memory;
        Stream.generate(ArrayList<@Nullable Flow>::new).limit(plan.ranks()).forEach(outputsByRank::add);
    }

    void beginCall(int rank, int call, Moment moment) {
        Access caller = new Access(moment, "rank " + rank + "'s caller, before call " + (call + 1) + ",");
        for (int strip = 0; strip < memory.strips(); strip++) {
            for (int chunk = 0; chunk < plan.outputChunks(); chunk++) {
                memory.write(
                        memory.place(rank, BufferType.OUTPUT, false, call, chunk, strip),
                        Value.UNDEFINED,
                        caller,
                        call);
            }
            for (int chunk = 0; chunk < plan.inputChunks(); chunk++) {
                Value input =
                        new Value(input(rank, chunk, call), call == 0 && strip == 0 ? flows.input(rank, chunk) : null);
                memory.write(memory.place(rank, BufferType.INPUT, false, call, chunk, strip), input, caller, call);
            }
        }
    }

    void endCall(int rank, int call, Moment moment) {
        Access caller = new Access(moment, "rank " + rank + "'s caller, after call " + (call + 1) + ",");
        for (int strip = 0; strip < memory.strips(); strip++) {
            for (int chunk = 0; chunk < plan.outputChunks(); chunk++) {
                Place place = memory.place(rank, BufferType.OUTPUT, false, call, chunk, strip);
                check(rank, chunk, call, memory.get(place));
                int term = memory.get(place).value.term();
                uniform &= termOfOutput.computeIfAbsent(List.of(rank, chunk, call), _ -> term) == term;
                if (call == 0 && strip == 0) {
                    outputsByRank.get(rank).add(memory.get(place).value.flow());
                }
            }
            for (int chunk = 0; chunk < Math.max(plan.inputChunks(), plan.outputChunks()); chunk++) {
                for (BufferType area : List.of(BufferType.INPUT, BufferType.OUTPUT)) {
                    if (chunk < (area == BufferType.INPUT ? plan.inputChunks() : plan.outputChunks())) {
                        memory.write(
                                memory.place(rank, area, false, call, chunk, strip), Value.UNDEFINED, caller, call);
                    }
                }
            }
        }
    }

    /** The sum of a move's sources, on the rank that runs the move. */
    Value sum(PlanOp.Move move, List<Value> sources) {
        int rank = move.site().rank();
        Value sum = sentTo(rank, sources.getFirst());
        for (Value source : sources.subList(1, sources.size())) {
            firstUseOfReduction.putIfAbsent(move.reduction(), move.site());
            Flow next = sentTo(rank, source).flow();
            sum = new Value(
                    terms.combineInAnyOrder(sum.term(), source.term()),
                    sum.flow() == null || next == null ? null : flows.sum(sum.flow(), next));
        }
        return sum;
    }

    Value sentTo(int rank, Value value) {
        return value.flow() == null ? value : new Value(value.term(), flows.on(rank, value.flow()));
    }

    @Nullable
    Refusal wrong() {
        if (firstWrong == null && firstUseOfReduction.size() > 1 && plan.goal().reduces()) {
            return Refusal.wrong(firstUseOfReduction.entrySet().stream()
                    .map(use -> use.getValue() + " takes the " + use.getKey())
                    .collect(Collectors.joining(", but ")));
        }
        return firstWrong;
    }

    Proof proof() {
        boolean sameBits = plan.goal() != Goal.ALL_REDUCE
                || termsOfChunk.values().stream().allMatch(distinct -> distinct.size() == 1);
        return new Proof(outputsByRank, List.copyOf(firstUseOfReduction.keySet()), origin, sameBits, serial, uniform);
    }

    private void check(int rank, int chunk, int call, SymbolicMemory.Cell cell) {
        if (firstWrong != null || isRight(rank, chunk, call, cell.value.term())) {
            return;
        }
        Object writer = requireNonNull(cell.lastWrite).who();
        boolean byOp = !writer.toString().contains("caller");
        firstWrong = Refusal.wrong((byOp ? writer + " leaves " : "no op writes ") + "rank " + rank + "'s output chunk "
                + chunk + (byOp ? " holding " : ", which holds ") + terms.describe(cell.value.term())
                + ", not the result of " + plan.goal().name().replace("_", "").toLowerCase(Locale.ROOT));
    }

    private boolean isRight(int rank, int chunk, int call, int term) {
        int part = Math.max(1, Math.max(plan.inputChunks(), plan.outputChunks()) / plan.ranks());
        return switch (plan.goal()) {
            case NONE -> true;
            case ALL_REDUCE -> isReduction(term, chunk, call);
            case REDUCE_SCATTER -> isReduction(term, rank * part + chunk, call);
            case ALL_GATHER -> term == input(chunk / part, chunk % part, call);
            case ALL_TO_ALL -> term == input(chunk / part, rank * part + chunk % part, call);
            case BROADCAST -> isFromOrigin(term, chunk, call, root -> root);
            case SEND_RECV ->
                isFromOrigin(term, chunk, call, distance -> Math.floorMod(rank - distance, plan.ranks()))
                        && (origin != 0 || plan.ranks() == 1);
        };
    }

    private boolean isReduction(int term, int chunk, int call) {
        int numbered = call * plan.inputChunks() + chunk;
        termsOfChunk.computeIfAbsent(numbered, _ -> new HashSet<>()).add(term);
        return isReduction.computeIfAbsent(List.of(term, numbered), _ -> {
            serial &= term
                    == IntStream.range(0, plan.ranks())
                            .map(rank -> input(rank, chunk, call))
                            .reduce(terms::combineInAnyOrder)
                            .orElseThrow();
            return terms.isReduction(term, numbered, plan.ranks());
        });
    }

    private boolean isFromOrigin(int term, int chunk, int call, IntUnaryOperator sourceOfOrigin) {
        if (origin < 0) {
            origin = IntStream.range(0, plan.ranks())
                    .filter(candidate -> term == input(sourceOfOrigin.applyAsInt(candidate), chunk, call))
                    .findFirst()
                    .orElse(0);
        }
        return term == input(sourceOfOrigin.applyAsInt(origin), chunk, call);
    }

    // Each call has distinct input terms, so that stale data from an earlier call never passes as a right result.
    private int input(int rank, int chunk, int call) {
        return terms.input(rank, call * plan.inputChunks() + chunk);
    }
}
