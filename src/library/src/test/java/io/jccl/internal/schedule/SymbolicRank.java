package io.jccl.internal.schedule;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One rank's memory and place in its schedule, as the {@link Checker} runs it. */
final class SymbolicRank {
    final Schedule schedule;
    final Role role;

    /** The ranks that are known to have entered the call. */
    final BitSet heardFrom = new BitSet();

    private final int[] memory;
    private final Map<Integer, Deque<Message>> sendsByPeer = new HashMap<>();
    private final Deque<Step> others = new ArrayDeque<>();
    private final BitSet greeted = new BitSet();
    private final Set<Step> overwriters = new HashSet<>();
    private final BitSet overwrittenPeers = new BitSet();
    private int nextRound;

    /** A message, and what its sender knew. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Message(Step send, int[] terms, BitSet heardFrom) {}

    SymbolicRank(Schedule schedule) {
        this.schedule = schedule;
        this.role = schedule.role();
        this.memory = new int[2 * role.chunks() + schedule.scratchChunks()];
        heardFrom.set(role.rank());
    }

    boolean isFinished() {
        return isRoundOver() && nextRound == schedule.rounds().size();
    }

    /** Starts the next round if this one is over, and returns its steps; none otherwise. */
    List<Step> startRound() {
        if (!isRoundOver() || isFinished()) {
            return List.of();
        }
        List<Step> round = schedule.rounds().get(nextRound++);
        if (round.isEmpty()) {
            return startRound();
        }
        boolean[] overwrites = schedule.overwrites(round);
        BitSet heardBeforeRound = (BitSet) heardFrom.clone();
        overwriters.clear();
        overwrittenPeers.clear();
        for (int i = 0; i < round.size(); i++) {
            Step step = round.get(i);
            if (!step.sends()) {
                others.add(step);
                if (overwrites[i]) {
                    overwriters.add(step);
                }
                continue;
            }
            require(
                    step.left().width() > 0 || !greeted.get(step.peer()),
                    step,
                    "is empty and not the first, so it is skipped");
            require(
                    !overwrites[i] || !sendsByPeer.containsKey(step.peer()),
                    step,
                    "is overwritten while it waits for its link");
            greeted.set(step.peer());
            overwrittenPeers.set(step.peer(), overwrites[i] || overwrittenPeers.get(step.peer()));
            sendsByPeer
                    .computeIfAbsent(step.peer(), _ -> new ArrayDeque<>())
                    .add(new Message(step, read(step.left(), step), heardBeforeRound));
        }
        return round;
    }

    @Nullable
    Step nextStep() {
        return others.peek();
    }

    void finishStep() {
        others.remove();
    }

    /** Whether {@code step} must wait for a send whose receiver has not come to its receive. */
    boolean isHeld(Step step, List<SymbolicRank> ranks) {
        return overwriters.contains(step)
                && overwrittenPeers.stream()
                        .anyMatch(peer -> sendsByPeer.containsKey(peer)
                                && ranks.get(peer).others.stream()
                                        .noneMatch(theirs -> theirs.receives() && theirs.peer() == role.rank()));
    }

    /** Takes this round's next message to {@code peer}, if there is one. A send ends only when it is received. */
    @Nullable
    Message takeMessage(int peer) {
        Deque<Message> sends = sendsByPeer.get(peer);
        if (sends != null && sends.size() == 1) {
            sendsByPeer.remove(peer);
        }
        return sends == null ? null : sends.remove();
    }

    int[] read(Slice slice, @Nullable Step step) {
        int first = firstLocation(slice, step);
        return Arrays.copyOfRange(memory, first, first + slice.width());
    }

    void write(Slice slice, int[] terms, @Nullable Step step) {
        require(terms.length == slice.width(), step, "puts " + terms.length + " chunks in " + slice);
        System.arraycopy(terms, 0, memory, firstLocation(slice, step), terms.length);
    }

    String whereStuck() {
        Step step = others.isEmpty()
                ? sendsByPeer.values().iterator().next().element().send()
                : others.element();
        return "rank " + role.rank() + " is stuck in round " + (nextRound - 1) + " at `" + step + "`";
    }

    void require(boolean holds, @Nullable Step step, String fault) {
        if (!holds) {
            throw new Checker.Fault("rank " + role.rank() + (step == null ? " " : ": `" + step + "` ") + fault);
        }
    }

    private boolean isRoundOver() {
        return others.isEmpty() && sendsByPeer.isEmpty();
    }

    private int firstLocation(Slice slice, @Nullable Step step) {
        int chunks = switch (slice.area()) {
            case INPUT -> role.inputChunks();
            case OUTPUT -> role.outputChunks();
            case SCRATCH, WIDE_SCRATCH, INCOMING -> schedule.scratchChunks();
        };
        require(slice.index() >= 0 && slice.index() + slice.width() <= chunks, step, "is out of range");
        boolean scattered = role.collective().hasBlocks() && slice.area() != Area.SCRATCH;
        require(!scattered || slice.width() == 1, step, "spans blocks, whose windows are not adjacent");
        return role.location(slice, 0);
    }
}
