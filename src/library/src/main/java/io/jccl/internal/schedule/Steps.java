package io.jccl.internal.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/** Writes one rank's {@link Schedule} in named steps. Algorithms never write to the input. */
public final class Steps {
    private final Role role;
    private final NavigableMap<Integer, List<Step>> rounds = new TreeMap<>();
    private int round;
    private int scratchChunks;

    public Steps(Role role) {
        this.role = role;
    }

    /** Ends the current round: what follows starts when it is over. */
    public void nextRound() {
        round++;
    }

    /** Switches to a numbered round, for writing pipelines. Rounds in which this rank does nothing cost nothing. */
    public void inRound(int number) {
        round = number;
    }

    /**
     * Calls {@code write} {@code count} times, each from the current round, so that their steps run side by side. Then
     * switches to the round after the longest.
     */
    public void sideBySide(int count, IntConsumer write) {
        int first = round;
        int last = round;
        for (int i = 0; i < count; i++) {
            round = first;
            write.accept(i);
            last = Math.max(last, round);
        }
        round = last + 1;
    }

    /** Reserves scratch, and returns the index of its first chunk. */
    public int reserve(int chunks) {
        scratchChunks += chunks;
        return scratchChunks - chunks;
    }

    /** Reserves scratch to stand in for {@code like}. */
    public Slice scratchLike(Slice like) {
        return Slice.scratch(reserve(like.width()), like);
    }

    public void send(int peer, Slice source) {
        add(Step.Kind.SEND, peer, source, Slice.NOTHING, Slice.NOTHING);
    }

    public void recv(int peer, Slice target) {
        add(Step.Kind.RECV, peer, Slice.INCOMING, Slice.NOTHING, target);
    }

    /** Combines what {@code peer} sends with {@code own}, the lower rank's on the left. */
    public void recvReduce(int peer, Slice own, Slice target) {
        if (peer < role.rank()) {
            recvPrepend(peer, own, target);
        } else {
            recvAppend(peer, own, target);
        }
    }

    /** {@code target = incoming ∘ own}. */
    public void recvPrepend(int peer, Slice own, Slice target) {
        add(Step.Kind.RECV_REDUCE, peer, Slice.INCOMING, own, target);
    }

    /** {@code target = own ∘ incoming}. */
    public void recvAppend(int peer, Slice own, Slice target) {
        add(Step.Kind.RECV_REDUCE, peer, own, Slice.INCOMING, target);
    }

    /** Receives and combines, then passes the result on in the next round. */
    public void recvReduceSend(int from, Slice own, Slice target, int to) {
        recvReduce(from, own, target);
        nextRound();
        send(to, target);
    }

    /** Receives, then passes it on in the next round. */
    public void recvCopySend(int from, Slice target, int to) {
        recv(from, target);
        nextRound();
        send(to, target);
    }

    public void copy(Slice source, Slice target) {
        if (source.area() != target.area() || source.index() != target.index()) {
            add(Step.Kind.COPY, Step.NO_PEER, source, Slice.NOTHING, target);
        }
    }

    public void reduce(Slice left, Slice right, Slice target) {
        add(Step.Kind.REDUCE, Step.NO_PEER, left, right, target);
    }

    /**
     * Has the network reduce a slice. It must be scratch, because MPI cannot cancel a collective, and so may use the
     * memory after the call has failed.
     */
    public void collNetReduce(Slice scratch) {
        add(Step.Kind.COLLNET, Step.NO_PEER, scratch, Slice.NOTHING, scratch);
    }

    public Schedule build() {
        Schedule schedule = new Schedule(role, new ArrayList<>(rounds.values()), scratchChunks);
        return role.inPlace() ? InPlace.adapt(schedule) : schedule;
    }

    private void add(Step.Kind kind, int peer, Slice left, Slice right, Slice target) {
        rounds.putIfAbsent(round, new ArrayList<>());
        List<Step> steps = requireNonNull(rounds.get(round));
        int position = steps.size();
        // Peers wait for the sends, so those go before the round's other steps.
        while (kind == Step.Kind.SEND
                && position > 0
                && !steps.get(position - 1).sends()) {
            position--;
        }
        steps.add(position, new Step(kind, peer, left, right, target));
    }
}
