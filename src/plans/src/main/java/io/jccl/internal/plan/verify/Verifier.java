package io.jccl.internal.plan.verify;

import io.jccl.internal.plan.parse.Limits;
import io.jccl.internal.plan.parse.PlanFile;
import io.jccl.internal.plan.parse.PlanOp;
import io.jccl.internal.plan.parse.Refusal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Proves a plan free of deadlock and races, and right, for one call and for calls back to back. */
public final class Verifier {
    /** With two scratch areas, the third call is the first to reuse one. */
    private static final int CALLS_BACK_TO_BACK = 3;

    private static final int MAX_ROUNDS = 3;
    private static final long MAX_EVEN_GRAINS = 1 << 16;

    private final PlanFile plan;
    private final Set<PlanOp.Counter> shared;
    private final Limits limits = new Limits();

    private Verifier(PlanFile plan) {
        this.plan = plan;
        this.shared = Counters.sharedIn(plan);
    }

    /** Proves the plan, or throws a {@link Refusal} that says why it cannot. */
    public static Proof prove(PlanFile plan) {
        Verifier verifier = new Verifier(plan);
        List<Long> sizes = verifier.chunkSizes();
        List<Proof> proofs =
                sizes.stream().map(chunkBytes -> verifier.prove(chunkBytes, 1)).toList();
        if (plan.scratch() != PlanFile.Scratch.PRIVATE) {
            sizes.forEach(chunkBytes -> verifier.prove(chunkBytes, CALLS_BACK_TO_BACK));
        }
        return proofs.getFirst();
    }

    private Proof prove(long chunkBytes, int calls) {
        Counters earlier = null;
        long proved = -1;
        while (true) {
            limits.beginRun();
            Counters counters = new Counters(shared, earlier, limits);
            Simulation run = new Simulation(plan, chunkBytes, calls, counters, limits);
            run.run();
            Refusal deadlock = run.deadlock();
            Refusal starvation = deadlock == null ? counters.findStarvation() : null;
            long knowledge = counters.knowledge();
            boolean unordered = run.race() != null || starvation != null;
            if (shared.isEmpty() || !unordered || knowledge <= proved) {
                // If one call ends but calls back to back hang, a race is the likely cause, so report that first.
                Optional<Refusal> refusal = Stream.of(
                                calls == 1 ? deadlock : null,
                                starvation,
                                run.race(),
                                deadlock,
                                run.results().wrong(),
                                deadlock == null ? counters.findDrain() : null,
                                counters.findUnreceived())
                        .filter(Objects::nonNull)
                        .findFirst();
                if (refusal.isPresent()) {
                    throw refusal.get();
                }
                return run.results().proof();
            }
            earlier = counters;
            proved = knowledge;
        }
    }

    /**
     * The chunk sizes to prove the plan at: one that groups of thread blocks share evenly, one that they do not, and
     * sizes that give each pipeline 1, 2 and 3 rounds.
     */
    private List<Long> chunkSizes() {
        long alignment = plan.alignmentBytes();
        long grains = plan.instructions()
                .mapToLong(
                        each -> each instanceof PlanOp.Move move ? move.share().blocks() : 1)
                .distinct()
                .reduce(
                        1,
                        (a, b) -> Math.min(
                                MAX_EVEN_GRAINS,
                                a
                                        * b
                                        / BigInteger.valueOf(a)
                                                .gcd(BigInteger.valueOf(b))
                                                .longValue()));
        long even = alignment * grains;
        long smallest = Math.max(1, Math.ceilDiv(plan.minChunkBytes(), even)) * even;
        List<Long> sizes = new ArrayList<>(grains == 1 ? List.of(smallest) : List.of(smallest, smallest + alignment));
        plan.instructions().forEach(each -> {
            for (int rounds = 1; each instanceof PlanOp.Pipeline loop && rounds <= MAX_ROUNDS; rounds++) {
                // With several rounds, make the last a partial one.
                long total = (long) rounds * loop.unitBytes() - (rounds == 1 ? 0 : loop.unitBytes() / 4);
                long bytes = total / loop.chunks();
                sizes.add(bytes - bytes % (bytes >= even ? even : alignment));
            }
        });
        long least = Math.max(alignment, plan.minChunkBytes());
        return sizes.stream()
                .map(bytes -> Math.clamp(bytes, least, plan.maxChunkBytes()))
                .distinct()
                .toList();
    }
}
