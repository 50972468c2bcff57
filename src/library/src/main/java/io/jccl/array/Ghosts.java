package io.jccl.array;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.Operations;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.array.EntryFormat.Purpose;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An irregular exchange, as a sparse matrix or an unstructured mesh needs. Each rank owns a block of a global array,
 * and keeps copies of some entries, its <i>ghosts</i>. {@link #fill} brings the copies up to date, and {@link #combine}
 * sends contributions back to their owners.
 *
 * {@snippet :
 * Blocks owners = Blocks.even(1000, world.size());
 * double[] own = new double[(int) owners.count(world.rank())];
 * long[] wanted = {999, 0, 500};
 * double[] copies = new double[wanted.length];
 * try (Ghosts ghosts = Ghosts.of(world, owners, wanted)) {
 *     ghosts.fill(Span.of(own), Span.of(copies));
 *     ghosts.combine(Span.of(copies), Span.of(own), ReduceOp.SUM);
 * }
 * }
 *
 * <p>Every rank makes the same calls in the same order, one thread at a time. After the set-up, a rank talks only to
 * those that it shares entries with, and never meets the program's messages.
 *
 * <h2 id="spans">Spans</h2>
 *
 * <p>{@code own} holds this rank's block, and {@code ghosts} an entry for each index in {@code wanted}. An entry is k
 * consecutive elements if both are k times as long. They have one type, and do not overlap, though they may be slices
 * of one array. Spans, type and k may change from call to call, but in each call the ranks must agree on type and k.
 *
 * <h2 id="failures">Failures</h2>
 *
 * <p>A rank that passes bad spans or a bad op gets an {@link IllegalArgumentException}, and the exchange is then broken
 * on every rank, so that none is left waiting. The others get an {@link io.jccl.api.AbortedException} with the same
 * reason, from this call if they wait for that rank, and otherwise from a later call or {@link #close}. Ranks that
 * disagree on type or k break it too. The communicator that it was made from stays usable.
 */
public final class Ghosts implements AutoCloseable {
    /** A duplicate of the program's communicator. */
    private final Communicator communicator;

    private final long ownCount;
    private final long ghostCount;
    private final GhostLists lists;
    private final Entries ownEntries;
    private final Entries ghostEntries;

    /** Made by the first {@link #combine}. */
    private @Nullable Inbox inbox;

    /** The format of the last call, which the peers have been told of. */
    private @Nullable EntryFormat format;

    private @Nullable PreparedFill lastFill;

    /** Whether this rank has broken the exchange, and thrown the reason. */
    private boolean aborted;

    private boolean closed;

    private record PreparedFill(Span own, Span ghosts, Prepared messages) {}

    private Ghosts(Communicator communicator, long ownCount, long ghostCount, GhostLists lists) {
        this.communicator = communicator;
        this.ownCount = ownCount;
        this.ghostCount = ghostCount;
        this.lists = lists;
        this.ownEntries = new Entries(lists.owned());
        this.ghostEntries = new Entries(lists.ghosts());
    }

    /**
     * {@return an exchange in which this rank has a ghost for each index in {@code wanted}} Collective. Its cost grows
     * with the ghosts and the ranks, and not with the size of the array.
     *
     * @param owners each rank's block of the global array, in entries. It is the same on every rank. Blocks may be
     *     empty, in any order, and have gaps between them
     * @param wanted global indices, in any order. It is not kept. It may be empty, name the rank's own entries, and
     *     repeat an index, whose entry then travels once for each time
     * @throws IllegalArgumentException on every rank, naming the rank at fault, if {@code owners} is not one block for
     *     each rank, overlaps or differs between ranks, or if an index lies in no block
     */
    public static Ghosts of(Communicator communicator, Blocks owners, long[] wanted) {
        if (communicator == null) {
            throw new IllegalArgumentException("the communicator is null; pass that of the ranks that hold the array");
        }
        GhostLists lists = GhostLists.exchange(communicator, owners, wanted);
        return new Ghosts(communicator.duplicate(), owners.count(communicator.rank()), wanted.length, lists);
    }

    /**
     * Gives entry i of {@code ghosts} the owner's entry {@code wanted[i]}. Collective. It blocks until this rank's
     * ghosts are filled and {@code own} may be changed.
     *
     * @throws IllegalArgumentException if the <a href="#spans">spans</a> do not fit
     * @throws IllegalStateException if this is closed
     * @throws JcclException if the exchange has <a href="#failures">failed</a>
     */
    public void fill(Span own, Span ghosts) {
        checkOpen();
        try {
            EntryFormat entry = adopt(own, ghosts);
            communicator.group(together -> addFill(together, own, ghosts, entry));
        } catch (IllegalArgumentException | IllegalStateException refused) {
            throw abort("fill", "ghosts", refused);
        }
    }

    /**
     * {@return a request that finishes once {@link #fill} would have returned} It never blocks. Until then, do not
     * change {@code own} or use {@code ghosts}. Fills of different {@code ghosts} may be under way together. Ranks need
     * not agree on which of the two forms they call.
     *
     * @throws IllegalArgumentException if the <a href="#spans">spans</a> do not fit, or are in a confined arena
     * @throws IllegalStateException if this is closed, or the last fill of these same spans has not finished, which
     *     breaks the exchange
     * @throws JcclException if the exchange has <a href="#failures">failed</a>
     */
    @SuppressWarnings("ReferenceEquality")
    public Request fillAsync(Span own, Span ghosts) {
        checkOpen();
        try {
            EntryFormat entry = adopt(own, ghosts);
            PreparedFill fill = lastFill;
            if (fill == null || fill.own != own || fill.ghosts != ghosts) {
                fill = new PreparedFill(own, ghosts, Prepared.all(addFill(communicator.prepare(), own, ghosts, entry)));
                lastFill = fill;
            }
            return fill.messages.start();
        } catch (IllegalArgumentException | IllegalStateException refused) {
            throw abort("fillAsync", "ghosts", refused);
        }
    }

    /**
     * Combines each entry of {@code own} with all ghosts of it, on all ranks: the reverse of {@link #fill}. Collective.
     * It blocks until {@code own} has its results. An entry that has no ghost stays as it is, and so does
     * {@code ghosts}.
     *
     * <p>The order is the same in every run: the owner's entry, and then its ghosts by rank and by position in
     * {@code wanted}. The op applies as in {@link Span#combineInto}, so {@link ReduceOp#AVG} gives the mean of an entry
     * and its ghosts. The first call takes room for one copy of the ghosts of this rank's entries.
     *
     * @throws IllegalArgumentException if the <a href="#spans">spans</a> do not fit, if the op does not apply to their
     *     type, or if an entry is not a whole number of the op's records
     * @throws IllegalStateException if this is closed
     * @throws JcclException if the exchange has <a href="#failures">failed</a>, or the op's combiner throws
     */
    public void combine(Span ghosts, Span own, ReduceOp op) {
        checkOpen();
        try {
            EntryFormat entry = adopt(own, ghosts);
            // Combining no rows changes nothing, but checks the op against an entry, and that own can be written.
            Span noRows = own.slice(0, 0);
            noRows.combineInto(own.slice(0, Math.min(entry.length(), own.count())), op);
            noRows.combineInto(own, op);

            Inbox arrivals = inbox == null ? new Inbox(lists.owned()) : inbox;
            inbox = arrivals;
            List<Span> sent = ghostEntries.of(ghosts, entry.length());
            List<Span> received = arrivals.places(entry.type(), entry.length());
            communicator.group(
                    together -> addMessages(together, sent, received, entry.tag(communicator, Purpose.COMBINE)));
            combineArrivals(arrivals, own, entry, op);
        } catch (IllegalArgumentException | IllegalStateException refused) {
            throw abort("combine", "own", refused);
        }
    }

    /**
     * Closes this rank's end, without waiting for the others. Await every {@link #fillAsync} first. Closing again does
     * nothing.
     *
     * @throws JcclException if the exchange broke and no call has reported that yet, or a request was never awaited
     */
    @Override
    public void close() {
        closed = true;
        try {
            communicator.close();
        } catch (JcclException failure) {
            if (!aborted) {
                throw failure;
            }
        }
    }

    private void combineArrivals(Inbox arrivals, Span own, EntryFormat entry, ReduceOp op) {
        try {
            arrivals.combineInto(own, entry.length(), op);
        } catch (JcclException failure) {
            abort("on rank " + communicator.rank() + ", in Ghosts.combine, " + failure.getMessage());
            throw failure;
        }
    }

    private <R> List<R> addFill(Operations<R> operations, Span own, Span ghosts, EntryFormat entry) {
        return addMessages(
                operations,
                ownEntries.of(own, entry.length()),
                ghostEntries.of(ghosts, entry.length()),
                entry.tag(communicator, Purpose.FILL));
    }

    private <R> List<R> addMessages(Operations<R> operations, List<Span> sent, List<Span> received, int tag) {
        int[] peers = lists.peers();
        List<R> messages = new ArrayList<>(2 * peers.length);
        for (int i = 0; i < peers.length; i++) {
            messages.add(operations.recv(received.get(i), peers[i], tag));
        }
        for (int i = 0; i < peers.length; i++) {
            messages.add(operations.send(sent.get(i), peers[i], tag));
        }
        return messages;
    }

    /** Checks a call's spans, and returns their format, which the peers are told of if it is new. */
    private EntryFormat adopt(@Nullable Span own, @Nullable Span ghosts) {
        if (own == null || ghosts == null) {
            throw new IllegalArgumentException(
                    (own == null ? "own" : "ghosts") + " is null; for no entries, view an empty array");
        } else if (own.type() != ghosts.type()) {
            throw new IllegalArgumentException(
                    "own holds " + own.type() + " but ghosts holds " + ghosts.type() + "; give them one type");
        } else if (own.overlaps(ghosts)) {
            throw new IllegalArgumentException("own overlaps ghosts; give the ghosts memory of their own");
        }
        long length = ownCount > 0 ? own.count() / ownCount : ghostCount > 0 ? ghosts.count() / ghostCount : 1;
        if (!holds(own, ownCount, length) || !holds(ghosts, ghostCount, length)) {
            throw new IllegalArgumentException("own is " + own + " and ghosts is " + ghosts + ", but this rank owns "
                    + ownCount + " entries and wants " + ghostCount
                    + "; give spans of those counts, or both k times as long");
        }
        EntryFormat entry = format;
        if (entry == null || entry.type() != own.type() || entry.length() != length) {
            entry = new EntryFormat(own.type(), length);
            entry.announce(communicator, lists.peers());
            format = entry;
        }
        return entry;
    }

    private static boolean holds(Span span, long entries, long entryLength) {
        return entryLength > 0 && span.count() % entryLength == 0 && span.count() / entryLength == entries;
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("this Ghosts is closed; make another with Ghosts.of");
        }
    }

    /** Breaks the exchange for a call that this rank cannot make, and returns what to throw. */
    private RuntimeException abort(String call, String written, RuntimeException refused) {
        String reason = "on rank " + communicator.rank() + ", Ghosts." + call + " into " + written + " was refused: "
                + refused.getMessage();
        abort(reason);
        return refused instanceof IllegalArgumentException
                ? new IllegalArgumentException(reason, refused)
                : new IllegalStateException(reason, refused);
    }

    private void abort(String reason) {
        aborted = true;
        communicator.abort(reason);
    }
}
