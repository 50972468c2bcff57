package io.jccl.internal.schedule;

import io.jccl.internal.plan.verify.Terms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Proves a collective's schedules by running all ranks on symbols.
 *
 * <p>It allows no buffering: a send ends only when it is received. Schedules that finish here cannot deadlock on any
 * transport, and as each pair's messages are in order, every real run computes the expressions found here.
 */
public final class Checker {
    /** What is wrong with a set of schedules. */
    public static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1;

        Fault(String message) {
            super(message);
        }
    }

    private final Terms terms = new Terms();
    private final List<SymbolicRank> ranks;
    private final Deque<SymbolicRank> runnable;
    private final Map<Integer, Integer> reductionOfChunk = new HashMap<>();

    private final Map<Integer, Step> inNetwork = new TreeMap<>();
    private final long networkRanks;

    private Checker(List<Schedule> schedules) {
        networkRanks = schedules.stream()
                .filter(schedule -> schedule.rounds().stream()
                        .flatMap(List::stream)
                        .anyMatch(step -> step.kind() == Step.Kind.COLLNET))
                .count();
        ranks = schedules.stream().map(SymbolicRank::new).toList();
        runnable = new ArrayDeque<>(ranks);
    }

    /** Checks every rank's schedule, given in rank order, and throws a {@link Fault} unless they are right. */
    public static void check(List<Schedule> schedules) {
        new Checker(schedules).check();
    }

    private void check() {
        ranks.forEach(this::fillInput);
        while (!runnable.isEmpty()) {
            run(runnable.remove());
        }
        List<String> stuck = ranks.stream()
                .filter(rank -> !rank.isFinished())
                .limit(8)
                .map(SymbolicRank::whereStuck)
                .toList();
        if (!stuck.isEmpty()) {
            throw new Fault("deadlock: " + String.join("; ", stuck));
        }
        ranks.forEach(this::checkResult);
    }

    private void fillInput(SymbolicRank rank) {
        Role role = rank.role;
        boolean broadcast = role.collective() == Collective.BROADCAST;
        if ((broadcast || role.collective() == Collective.SCATTER) && role.rank() != role.root()) {
            return;
        }
        for (int chunk = 0; chunk < role.inputChunks(); chunk++) {
            int[] value = {terms.input(role.rank(), chunk)};
            rank.write(broadcast ? Slice.output(chunk) : Slice.input(chunk), value, null);
        }
    }

    private void run(SymbolicRank rank) {
        while (true) {
            for (Step step : rank.startRound()) {
                if (step.sends()) {
                    checkLength(rank, step, rank.read(step.left(), step));
                }
                if (step.sends() || step.receives()) {
                    runnable.add(peerOf(rank, step));
                }
            }
            Step step = rank.nextStep();
            if (step == null || rank.isHeld(step, ranks) || !perform(rank, step)) {
                return;
            }
            rank.finishStep();
        }
    }

    private boolean perform(SymbolicRank rank, Step step) {
        if (step.kind() == Step.Kind.COLLNET) {
            return reduceInNetwork(rank, step);
        }
        int[] incoming = {};
        if (step.receives()) {
            SymbolicRank sender = peerOf(rank, step);
            SymbolicRank.Message message = sender.takeMessage(rank.role.rank());
            if (message == null) {
                return false;
            }
            boolean sentPadded = message.send().extent().area() == Area.SCRATCH;
            rank.require(
                    sentPadded == (step.extent().area() == Area.SCRATCH),
                    step,
                    "and its send differ in length where blocks do");
            incoming = message.terms();
            rank.heardFrom.or(message.heardFrom());
            runnable.add(sender);
        }
        int[] result = step.left().area() == Area.INCOMING ? incoming : rank.read(step.left(), step);
        if (step.reduces()) {
            int[] right = step.right().area() == Area.INCOMING ? incoming : rank.read(step.right(), step);
            rank.require(right.length == result.length, step, "combines slices of different widths");
            for (int i = 0; i < result.length; i++) {
                result[i] = terms.combine(result[i], right[i]);
            }
        }
        checkLength(rank, step, result);
        checkWritable(rank, step);
        rank.write(step.target(), result, step);
        return true;
    }

    /** Waits for every rank that has such steps. The last to come takes the others' for them. */
    private boolean reduceInNetwork(SymbolicRank rank, Step step) {
        rank.require(step.target().area() == Area.SCRATCH, step, "hands the user's memory to the network");
        int unheard = rank.heardFrom.nextClearBit(0);
        rank.require(unheard == ranks.size(), step, "comes before the header of rank " + unheard + " is compared");
        inNetwork.put(rank.role.rank(), step);
        if (inNetwork.size() < networkRanks) {
            return false;
        }
        int[] result = inNetwork.entrySet().stream()
                .map(each -> {
                    SymbolicRank member = ranks.get(each.getKey());
                    int[] own = member.read(each.getValue().target(), each.getValue());
                    checkLength(member, each.getValue(), own);
                    member.require(own.length == step.target().width(), step, "has another width than the others'");
                    return own;
                })
                .reduce((left, right) -> IntStream.range(0, left.length)
                        .map(i -> terms.combine(left[i], right[i]))
                        .toArray())
                .orElseThrow();
        inNetwork.forEach((member, its) -> {
            ranks.get(member).write(its.target(), result, its);
            if (member != rank.role.rank()) {
                ranks.get(member).finishStep();
                runnable.add(ranks.get(member));
            }
        });
        inNetwork.clear();
        return true;
    }

    private SymbolicRank peerOf(SymbolicRank rank, Step step) {
        rank.require(
                step.peer() >= 0 && step.peer() < ranks.size() && step.peer() != rank.role.rank(),
                step,
                "has a bad peer");
        return ranks.get(step.peer());
    }

    // The last chunks of a vector are shorter, so a step must take its length from the chunks that it really moves.
    private void checkLength(SymbolicRank rank, Step step, int[] moved) {
        for (int i = 0; i < moved.length; i++) {
            rank.require(moved[i] != Terms.UNDEFINED, step, "uses data that nobody wrote");
            if (!rank.role.collective().hasBlocks() && rank.role.chunks() > 1) {
                Slice extent = step.extent();
                boolean fits = extent.area() != Area.SCRATCH && terms.chunkOf(moved[i]) == extent.index() + i;
                rank.require(fits, step, "has another chunk's length");
            }
        }
    }

    private static void checkWritable(SymbolicRank rank, Step step) {
        rank.require(step.target().area() != Area.INPUT, step, "writes to the input");
        rank.require(
                step.target().area() != Area.OUTPUT || getsOutput(rank.role),
                step,
                "writes an output that it must leave alone");
    }

    private static boolean getsOutput(Role role) {
        return switch (role.collective()) {
            case BARRIER -> false;
            case BROADCAST -> role.rank() != role.root();
            case REDUCE, GATHER -> role.rank() == role.root();
            case EXCLUSIVE_SCAN -> role.rank() > 0;
            default -> true;
        };
    }

    private void checkResult(SymbolicRank rank) {
        if (rank.role.collective() == Collective.BARRIER) {
            int unheard = rank.heardFrom.nextClearBit(0);
            rank.require(unheard == ranks.size(), null, "may leave before rank " + unheard + " has entered");
        }
        for (int chunk = 0; getsOutput(rank.role) && chunk < rank.role.outputChunks(); chunk++) {
            int result = rank.read(Slice.output(chunk), null)[0];
            if (!isRight(rank.role, chunk, result)) {
                rank.require(false, null, "ends with " + terms.describe(result) + " in output chunk " + chunk);
            }
        }
    }

    private boolean isRight(Role role, int chunk, int result) {
        int contributors = role.collective().contributors(role.rank(), role.ranks(), role.root());
        return switch (role.collective()) {
            case BARRIER -> true;
            case BROADCAST -> result == terms.input(role.root(), chunk);
            case SCATTER -> result == terms.input(role.root(), role.rank());
            case GATHER, ALL_GATHER -> result == terms.input(chunk, 0);
            case ALL_TO_ALL -> result == terms.input(chunk, role.rank());
            case REDUCE_SCATTER -> isReduction(result, role.rank(), contributors, role.order());
            case REDUCE, SCAN, EXCLUSIVE_SCAN -> isReduction(result, chunk, contributors, role.order());
            case ALL_REDUCE -> {
                // Every rank must get the same bits, so the same expression as the first.
                Integer first = reductionOfChunk.putIfAbsent(chunk, result);
                yield first == null ? isReduction(result, chunk, contributors, role.order()) : first == result;
            }
        };
    }

    private boolean isReduction(int term, int chunk, int ranks, Order order) {
        return switch (order) {
            case ANY -> terms.isReduction(term, chunk, ranks);
            case RANKS -> terms.isReductionInRankOrder(term, chunk, ranks);
            case SERIAL -> terms.isReductionInRankOrder(term, chunk, ranks) && terms.isSerial(term);
        };
    }
}
