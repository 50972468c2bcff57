package io.jccl.internal.plan.verify;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Symbolic values: a rank's input chunk, or two values combined. Equal expressions get the same number, so two
 * results have the same bits for all inputs exactly when they have the same number.
 */
public final class Terms {
    /** What memory holds before anything is put there. */
    public static final int UNDEFINED = 0;

    /** A leaf has no operands; a combination has no rank or chunk. */
    private record Term(int rank, int chunk, int left, int right) {}

    private final List<Term> terms = new ArrayList<>(List.of(new Term(-1, -1, UNDEFINED, UNDEFINED)));
    private final Map<Term, Integer> numbers = new HashMap<>();

    public int input(int rank, int chunk) {
        return numberOf(new Term(rank, chunk, UNDEFINED, UNDEFINED));
    }

    public int combine(int left, int right) {
        return left == UNDEFINED || right == UNDEFINED ? UNDEFINED : numberOf(new Term(-1, -1, left, right));
    }

    /** For operations that commute bit for bit, as the built-in ones do. */
    public int combineInAnyOrder(int a, int b) {
        return combine(Math.min(a, b), Math.max(a, b));
    }

    /** The chunk number of a term's leftmost input. */
    public int chunkOf(int term) {
        Term leftmost = terms.get(term);
        while (leftmost.left() != UNDEFINED) {
            leftmost = terms.get(leftmost.left());
        }
        return leftmost.chunk();
    }

    /** Whether {@code term} combines chunk {@code chunk} of ranks 0 to {@code ranks} - 1, once each, in any order. */
    public boolean isReduction(int term, int chunk, int ranks) {
        return isReduction(term, chunk, ranks, false);
    }

    /** As {@link #isReduction}, with lower ranks on the left. */
    public boolean isReductionInRankOrder(int term, int chunk, int ranks) {
        return isReduction(term, chunk, ranks, true);
    }

    /** Whether {@code term} is grouped as a serial loop groups it: {@code ((a + b) + c) + …}. */
    public boolean isSerial(int term) {
        for (Term next = terms.get(term); next.left() != UNDEFINED; next = terms.get(next.left())) {
            if (terms.get(next.right()).left() != UNDEFINED) {
                return false;
            }
        }
        return true;
    }

    private boolean isReduction(int term, int chunk, int ranks, boolean inRankOrder) {
        BitSet seen = new BitSet();
        Deque<Integer> unvisited = new ArrayDeque<>(List.of(term));
        int leaves = 0;
        while (!unvisited.isEmpty()) {
            Term next = terms.get(unvisited.pop());
            if (next.left() != UNDEFINED) {
                unvisited.push(next.right());
                unvisited.push(next.left());
                continue;
            }
            boolean belongs = next.chunk() == chunk && next.rank() < ranks && !seen.get(next.rank());
            if (!belongs || (inRankOrder && next.rank() != leaves)) {
                return false;
            }
            seen.set(next.rank());
            leaves++;
        }
        return leaves == ranks;
    }

    /** Spells a term out, cut short if it is long. */
    public String describe(int term) {
        StringBuilder text = new StringBuilder();
        describe(term, text);
        return text.toString();
    }

    private void describe(int number, StringBuilder text) {
        Term term = terms.get(number);
        if (number == UNDEFINED) {
            text.append("data that nobody wrote");
        } else if (text.length() > 200) {
            text.append('…');
        } else if (term.left() == UNDEFINED) {
            text.append("rank ").append(term.rank()).append("'s chunk ").append(term.chunk());
        } else {
            describe(term.left(), text.append('('));
            describe(term.right(), text.append(" + "));
            text.append(')');
        }
    }

    private int numberOf(Term term) {
        return numbers.computeIfAbsent(term, added -> {
            terms.add(added);
            return terms.size() - 1;
        });
    }
}
