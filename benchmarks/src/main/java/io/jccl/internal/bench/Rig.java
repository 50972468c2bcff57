package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What every test needs: memory, both sides' calls bound to that memory, warm-up and checking. */
final class Rig {
    /** Each call of an iteration has its own pair, since MPI lets no two calls in flight share memory. */
    private record Memory(Span send, Span recv) {}

    /** One side's part in a row: one iteration, of one call or more. */
    record Entry(Side side, List<Operands> calls, Runnable iteration) {}

    private final Consensus ranks;
    private final RunSettings settings;
    private final JcclSide jccl;
    private final @Nullable Mpi mpi;
    private final WarmUp warmUp;
    private final List<Memory> memory = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private long seed;
    private long jcclWrong;
    private long mpiWrong;

    Rig(Communicator world, RunSettings settings, @Nullable Mpi mpi) {
        this.ranks = new Consensus(world);
        this.settings = settings;
        this.jccl = new JcclSide(world, settings.mode(), settings.plan());
        this.mpi = mpi;
        this.warmUp = new WarmUp(ranks);
    }

    /** Replaces the memory. Every size of a series uses the start of it. */
    void allocate(Arena arena, ElementType type, long count) {
        memory.clear();
        for (int call = 0; call < settings.callsPerIteration(); call++) {
            memory.add(new Memory(
                    settings.buffers().allocate(ranks.world(), arena, type, count),
                    settings.buffers().allocate(ranks.world(), arena, type, count)));
        }
    }

    /** jccl's entry, then MPI's if it is wanted and has an equivalent; none if the call has no such form. */
    List<Entry> enter(BenchCase row, boolean inPlace) {
        if (!settings.times(inPlace)) {
            return List.of();
        }
        List<Operands> calls = memory.stream()
                .map(pair -> Operands.of(row, ranks.world().rank(), inPlace, pair.send(), pair.recv()))
                .map(call -> settings.plan() == null
                        ? call
                        : call.shifted(settings.plan().distance()))
                .toList();
        fill(calls);
        List<Entry> entries = new ArrayList<>(List.of(bind(jccl, calls)));
        if (mpi != null) {
            Optional<String> gap = inPlace && !row.collective().hasInPlace(settings.defersCalls())
                    ? Optional.of("only a blocking " + row.collective() + " works in place")
                    : mpi.whyNoEquivalent(row, inPlace, settings.defersCalls(), settings.buffers());
            if (gap.isPresent()) {
                notes.add("N/A for MPI: " + gap.get());
            } else {
                entries.add(bind(mpi, calls));
            }
        }
        return entries;
    }

    private Entry bind(Side side, List<Operands> calls) {
        Operands first = calls.getFirst();
        Runnable iteration;
        if (settings.mode() == Mode.BLOCKING) {
            iteration = calls.size() == 1 ? side.blocking(first) : side.group(calls);
        } else if (settings.collective() == TimedCollective.PING_PONG) {
            iteration = NonBlockingCall.inTurn(side.deferred(first));
        } else {
            iteration = side.together(calls);
        }
        return new Entry(side, calls, iteration);
    }

    /** Frees what {@link #enter} has bound. */
    void release() {
        jccl.release();
    }

    AlternatingBatches race(List<Runnable> calls) {
        return new AlternatingBatches(ranks, settings, calls);
    }

    AlternatingBatches raceOf(List<Entry> entries) {
        return race(entries.stream().map(Entry::iteration).toList());
    }

    /** Leaves the races warm and calibrated. */
    void warmUp(BenchCase row, List<AlternatingBatches> races) {
        Integer iterations = settings.warmupIterations();
        if (iterations != null) {
            races.forEach(race -> race.runUntimed(iterations));
        } else if (!warmUp.settle(races)) {
            notes.add("Warm-up at " + row.sizeBytes() + " B ran out of time before the JIT and the times had settled");
        }
        races.forEach(AlternatingBatches::calibrate);
    }

    /** Runs one untimed iteration on fresh data. Gives all ranks' wrong elements, or null if checking is off. */
    @Nullable
    Long check(Entry entry) {
        if (!settings.check()) {
            return null;
        }
        List<ResultChecker> checkers = fill(entry.calls());
        entry.iteration().run();
        long wrongHere = 0;
        for (int call = 0; call < checkers.size(); call++) {
            wrongHere += checkers.get(call)
                    .countWrong(entry.side().result(entry.calls().get(call)));
        }
        long wrong = ranks.sum(wrongHere);
        if (entry.side() instanceof Mpi) {
            mpiWrong += wrong;
        } else {
            jcclWrong += wrong;
        }
        return wrong;
    }

    private List<ResultChecker> fill(List<Operands> calls) {
        List<ResultChecker> checkers = new ArrayList<>();
        for (Operands call : calls) {
            checkers.add(new ResultChecker(call, seed++));
        }
        checkers.forEach(ResultChecker::fill);
        return checkers;
    }

    long jcclWrong() {
        return jcclWrong;
    }

    long mpiWrong() {
        return mpiWrong;
    }

    List<String> notes() {
        return List.copyOf(notes);
    }
}
