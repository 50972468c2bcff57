package io.jccl.internal.schedule;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes a schedule safe when input and output share memory, so that no algorithm need think of it. Input that is
 * read after it has been overwritten is first saved in scratch, and copies onto themselves are dropped.
 */
final class InPlace {
    private final Schedule original;
    private final BitSet overwritten = new BitSet();
    private final List<Step> saves = new ArrayList<>();
    private final Set<List<Integer>> savedRanges = new HashSet<>();

    private InPlace(Schedule original) {
        this.original = original;
    }

    static Schedule adapt(Schedule original) {
        return new InPlace(original).adapt();
    }

    private Schedule adapt() {
        List<List<Step>> rounds = new ArrayList<>();
        for (List<Step> round : original.rounds()) {
            List<Step> adapted = adapt(round);
            if (!adapted.isEmpty()) {
                rounds.add(adapted);
            }
        }
        if (!saves.isEmpty()) {
            rounds.addFirst(saves);
        }
        int savedChunks = saves.isEmpty() ? 0 : original.role().inputChunks();
        return new Schedule(original.role(), rounds, original.scratchChunks() + savedChunks);
    }

    private List<Step> adapt(List<Step> round) {
        List<Step> sends = new ArrayList<>();
        BitSet peers = new BitSet();
        for (Step step : round) {
            if (step.sends()) {
                sends.add(step);
                peers.set(step.peer());
            }
        }
        // The executor delays a write until the sends that read its target have ended. That does not cover a send
        // queued behind another to the same peer, so such a round sends from a saved copy.
        boolean linksAreShared = peers.cardinality() < sends.size();
        List<Step> adapted = new ArrayList<>(linksAreShared ? List.of() : readingIntact(sends));
        for (Step step : round) {
            if (!step.sends() && !copiesOntoItself(step)) {
                adapted.add(readingIntact(step));
                original.mark(step.target(), overwritten);
            }
        }
        adapted.addAll(0, linksAreShared ? readingIntact(sends) : List.of());
        return adapted;
    }

    private List<Step> readingIntact(List<Step> steps) {
        List<Step> redirected = new ArrayList<>();
        for (Step step : steps) {
            redirected.add(readingIntact(step));
        }
        return redirected;
    }

    private Step readingIntact(Step step) {
        return new Step(step.kind(), step.peer(), intact(step.left()), intact(step.right()), step.target());
    }

    private boolean copiesOntoItself(Step step) {
        Role role = original.role();
        return step.kind() == Step.Kind.COPY
                && role.location(step.left(), 0) == role.location(step.target(), 0)
                && !original.touches(step.left(), overwritten);
    }

    private Slice intact(Slice slice) {
        if (slice.area() != Area.INPUT || !original.touches(slice, overwritten)) {
            return slice;
        }
        Slice saved = Slice.scratch(original.scratchChunks() + slice.index(), slice);
        if (savedRanges.add(List.of(slice.index(), slice.width()))) {
            saves.add(new Step(Step.Kind.COPY, Step.NO_PEER, slice, Slice.NOTHING, saved));
        }
        return saved;
    }
}
