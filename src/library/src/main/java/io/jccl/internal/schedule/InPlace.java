package io.jccl.internal.schedule;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes a schedule safe when input and output share memory, so that no algorithm need think of it. Input that is
 * read after it has been overwritten is first saved in scratch, and copies onto themselves are dropped.
 */
final class InPlace {
    private final Schedule original;
    private final BitSet overwritten = new BitSet();
    private final Set<Step> saves = new LinkedHashSet<>();

    private InPlace(Schedule original) {
        this.original = original;
    }

    static Schedule adapt(Schedule original) {
        return new InPlace(original).adapt();
    }

    private Schedule adapt() {
        List<List<Step>> rounds = new ArrayList<>();
        for (List<Step> round : original.rounds()) {
            rounds.add(adapt(round));
        }
        rounds.addFirst(List.copyOf(saves));
        rounds.removeIf(List::isEmpty);
        int savedChunks = saves.isEmpty() ? 0 : original.role().inputChunks();
        return new Schedule(original.role(), rounds, original.scratchChunks() + savedChunks);
    }

    private List<Step> adapt(List<Step> round) {
        List<Step> sends = round.stream().filter(Step::sends).toList();
        // The executor delays a write until the sends that read its target have ended. That does not cover a send
        // queued behind another to the same peer, so such a round sends from a saved copy.
        boolean linksAreShared = sends.stream().map(Step::peer).distinct().count() < sends.size();
        List<Step> adapted = new ArrayList<>(linksAreShared ? List.of() : readingIntact(sends));
        for (Step step : round) {
            if (!step.sends() && !copiesOntoItself(step)) {
                adapted.add(step.reading(this::intact));
                original.mark(step.target(), overwritten);
            }
        }
        adapted.addAll(0, linksAreShared ? readingIntact(sends) : List.of());
        return adapted;
    }

    private List<Step> readingIntact(List<Step> steps) {
        return steps.stream().map(step -> step.reading(this::intact)).toList();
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
        saves.add(new Step(Step.Kind.COPY, Step.NO_PEER, slice, Slice.NOTHING, saved));
        return saved;
    }
}
