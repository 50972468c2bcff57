package io.jccl.array;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one rank shares with each of its peers in a {@link Ghosts}. A rank that wants its own entries is its own peer.
 *
 * @param peers the ranks that it takes entries from or gives entries to, ascending
 * @param ghosts for each peer, the positions in {@code wanted} of the entries that the peer owns
 * @param owned for each peer, the entries that the peer wants, counted from the start of this rank's block
 */
@SuppressWarnings("ArrayRecordComponent")
record GhostLists(int[] peers, long[][] ghosts, long[][] owned) {
    /** The longest array that every JVM can make. */
    private static final int MAX_ENTRIES = Integer.MAX_VALUE - 8;

    /** Collective. It checks the arguments, and tells each owner what is wanted of it. */
    static GhostLists exchange(Communicator communicator, Blocks owners, long[] wanted) {
        int ranks = communicator.size();
        Agreement.check(communicator, complaint(ranks, owners, wanted));
        Agreement.check(communicator, disagreement(communicator, owners));

        long[] counts = new long[ranks];
        for (long index : wanted) {
            counts[owners.owner(index)]++;
        }
        Blocks byOwner = Blocks.packed(counts);
        long[] positions = new long[wanted.length];
        long[] entries = new long[wanted.length];
        int[] placed = new int[ranks];
        for (int position = 0; position < wanted.length; position++) {
            int owner = owners.owner(wanted[position]);
            int at = (int) byOwner.offset(owner) + placed[owner]++;
            positions[at] = position;
            entries[at] = wanted[position] - owners.offset(owner);
        }

        Blocks byAsker = Blocks.packed(communicator.allToAll(counts));
        Agreement.check(
                communicator,
                byAsker.total() <= MAX_ENTRIES
                        ? null
                        : "the ranks' wanted name this rank's entries " + byAsker.total() + " times, and the limit is "
                                + MAX_ENTRIES + "; leave out repeats");
        long[] asked = new long[(int) byAsker.total()];
        communicator.allToAllV(Span.of(entries), byOwner, Span.of(asked), byAsker);
        int[] peers = IntStream.range(0, ranks)
                .filter(rank -> byOwner.count(rank) > 0 || byAsker.count(rank) > 0)
                .toArray();
        return new GhostLists(peers, cut(positions, byOwner, peers), cut(asked, byAsker, peers));
    }

    private static long[][] cut(long[] all, Blocks blocks, int[] peers) {
        return IntStream.of(peers)
                .mapToObj(peer -> Arrays.copyOfRange(
                        all, (int) blocks.offset(peer), (int) (blocks.offset(peer) + blocks.count(peer))))
                .toArray(long[][]::new);
    }

    private static @Nullable String complaint(int ranks, @Nullable Blocks owners, long @Nullable [] wanted) {
        if (owners == null) {
            return "owners is null; give a block for each rank, such as Blocks.even(total, ranks)";
        } else if (wanted == null) {
            return "wanted is null; for no ghosts, give an empty array";
        } else if (owners.ranks() != ranks) {
            return "owners has " + owners.ranks() + " blocks, but there are " + ranks + " ranks; give one for each";
        }
        for (int i = 0; i < wanted.length; i++) {
            if (owners.owner(wanted[i]) < 0) {
                return "wanted[" + i + "] is " + wanted[i] + ", which lies in no block of owners; give global indices"
                        + " of the " + owners.total() + " entries that the ranks own";
            }
        }
        return overlap(owners);
    }

    private static @Nullable String overlap(Blocks owners) {
        int[] inOrder = IntStream.range(0, owners.ranks())
                .filter(rank -> owners.count(rank) > 0)
                .boxed()
                .sorted(Comparator.comparingLong(owners::offset))
                .mapToInt(Integer::intValue)
                .toArray();
        for (int i = 1; i < inOrder.length; i++) {
            long start = owners.offset(inOrder[i]);
            if (start < owners.offset(inOrder[i - 1]) + owners.count(inOrder[i - 1])) {
                return "owners gives index " + start + " to both rank " + inOrder[i - 1] + " and rank " + inOrder[i]
                        + "; give each entry one owner";
            }
        }
        return null;
    }

    /** Collective. Compares this rank's blocks with rank 0's. */
    private static @Nullable String disagreement(Communicator communicator, Blocks owners) {
        long[] first = new long[2 * owners.ranks()];
        Arrays.setAll(first, i -> i % 2 == 0 ? owners.count(i / 2) : owners.offset(i / 2));
        communicator.broadcast(Span.of(first), 0);
        for (int rank = 0; rank < owners.ranks(); rank++) {
            if (owners.count(rank) != first[2 * rank] || owners.offset(rank) != first[2 * rank + 1]) {
                return "owners gives rank " + rank + " " + owners.count(rank) + " entries from " + owners.offset(rank)
                        + ", but on rank 0 it gives it " + first[2 * rank] + " from " + first[2 * rank + 1]
                        + "; pass the same owners on every rank";
            }
        }
        return null;
    }
}
