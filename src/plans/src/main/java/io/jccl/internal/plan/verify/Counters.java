package io.jccl.internal.plan.verify;

import io.jccl.internal.plan.parse.Limits;
import io.jccl.internal.plan.parse.PlanFile;
import io.jccl.internal.plan.parse.PlanOp;
import io.jccl.internal.plan.parse.PlanOp.Counter;
import io.jccl.internal.plan.parse.PlanOp.Site;
import io.jccl.internal.plan.parse.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The channels' counters and the semaphores of one run, and the order that they impose.
 *
 * <p>With one block at each end, the n-th wait follows the n-th signal. When several blocks share an end, a wait may
 * take any signal. All that is certain is that a wait which follows n - 1 other waits also follows n signals, out of
 * those that are not known to come after it. So for each strand, the wait's vector clock advances to the n-th smallest
 * entry among those signals' clocks (Helmbold, McDowell and Wang). Some of them have not run yet, so their clocks come
 * from an earlier run of the same plan. Each run thus proves more than the last.
 */
final class Counters {
    private record Waited(Moment moment, Site site) {}

    private static final class State {
        final List<Moment> signals = new ArrayList<>();
        final List<Waited> waits = new ArrayList<>();
    }

    private final Map<Counter, State> states = new LinkedHashMap<>();
    private final Set<Counter> shared;
    private final Limits limits;
    private @Nullable Counters earlier;

    Counters(Set<Counter> shared, @Nullable Counters earlier, Limits limits) {
        this.shared = shared;
        this.earlier = earlier;
        this.limits = limits;
    }

    /** The counters that several blocks signal, or several wait on. */
    static Set<Counter> sharedIn(PlanFile plan) {
        Map<List<Object>, Integer> firstUser = new HashMap<>();
        Set<Counter> shared = new HashSet<>();
        plan.instructions().forEach(instruction -> {
            Counter counter = instruction instanceof PlanOp.Signal signal
                    ? signal.counter()
                    : instruction instanceof PlanOp.Wait wait ? wait.counter() : null;
            int block = instruction.site().block();
            if (counter != null
                    && firstUser.computeIfAbsent(List.of(counter, instruction.getClass()), _ -> block) != block) {
                shared.add(counter);
            }
        });
        return shared;
    }

    void signal(Counter counter, Moment moment) {
        stateOf(counter).signals.add(moment);
    }

    /** Takes a signal if there is one. */
    boolean tryWait(PlanOp.Wait wait, Strand waiter) {
        Counter counter = wait.counter();
        State state = stateOf(counter);
        int taken = state.waits.size() - counter.initial();
        if (taken >= state.signals.size()) {
            return false;
        }
        state.waits.add(new Waited(waiter.advance(), wait.site()));
        if (shared.contains(counter)) {
            followSome(counter, state, waiter);
        } else if (taken >= 0) {
            waiter.follow(state.signals.get(taken));
        }
        state.waits.set(state.waits.size() - 1, new Waited(waiter.now(), wait.site()));
        return true;
    }

    /**
     * A measure of how much ordering this run has proved. Once it stops growing from run to run, further runs prove
     * nothing new.
     */
    long knowledge() {
        earlier = null;
        long total = 0;
        for (Counter counter : shared) {
            for (Waited waited : stateOf(counter).waits) {
                total += Arrays.stream(waited.moment().seen()).asLongStream().sum();
            }
        }
        return total;
    }

    /** Finds a counter that each call takes more from than it gives, after a run that has ended. */
    @Nullable
    Refusal findDrain() {
        return states.entrySet().stream()
                .filter(entry ->
                        entry.getValue().waits.size() > entry.getValue().signals.size())
                .findFirst()
                .map(entry -> Refusal.deadlock(entry.getValue().waits.getLast().site()
                        + " waits for ever in some later call: each takes more from " + entry.getKey()
                        + " than it gives"))
                .orElse(null);
    }

    /** Finds a connection on which more is sent than received, after a run that has ended. */
    @Nullable
    Refusal findUnreceived() {
        return states.entrySet().stream()
                .filter(entry -> entry.getKey().type().equals(Counter.MESSAGE)
                        && entry.getValue().signals.size()
                                > entry.getValue().waits.size())
                .findFirst()
                .map(entry -> Refusal.deadlock("rank " + entry.getKey().to() + " never receives all that comes on "
                        + entry.getKey() + ", whose sender waits for ever once the connection is full"))
                .orElse(null);
    }

    /** Finds a wait that could hang in another interleaving, because other blocks' waits take all the signals. */
    @Nullable
    Refusal findStarvation() {
        for (Map.Entry<Counter, State> entry : states.entrySet()) {
            State state = entry.getValue();
            for (Waited waited : shared.contains(entry.getKey()) ? state.waits : List.<Waited>of()) {
                limits.spend(state.waits.size() + state.signals.size());
                List<Waited> rivals = state.waits.stream()
                        .filter(other -> !other.moment().follows(waited.moment()))
                        .toList();
                long supply = entry.getKey().initial()
                        + state.signals.stream()
                                .filter(signal -> !signal.follows(waited.moment()))
                                .count();
                if (supply <= rivals.size() && !rivals.isEmpty()) {
                    return Refusal.deadlock(waited.site() + " waits for ever on " + entry.getKey() + " if "
                            + rivals.getLast().site() + " takes its signal first");
                }
            }
        }
        return null;
    }

    private void followSome(Counter counter, State state, Strand waiter) {
        if (earlier == null) {
            return;
        }
        Moment now = waiter.now();
        List<Moment> known = earlier.stateOf(counter).signals;
        limits.spend(state.waits.size() + known.size());
        int needed = (int) state.waits.stream()
                        .filter(other -> now.follows(other.moment()))
                        .count()
                - counter.initial();
        List<Moment> candidates = IntStream.range(0, known.size())
                .mapToObj(i -> (i < state.signals.size() ? state.signals : known).get(i))
                .filter(signal -> !signal.follows(now))
                .toList();
        if (needed > 0 && needed <= candidates.size()) {
            int strands = candidates.stream().mapToInt(Moment::strands).max().orElseThrow();
            limits.spend((long) strands * candidates.size());
            int[] steps = new int[candidates.size()];
            waiter.learn(strands, strand -> {
                Arrays.setAll(steps, i -> candidates.get(i).stepOf(strand));
                Arrays.sort(steps);
                return steps[needed - 1];
            });
        }
    }

    private State stateOf(Counter counter) {
        return states.computeIfAbsent(counter, _ -> new State());
    }
}
