package io.jccl.array;

import io.jccl.api.AbortedException;
import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.api.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a distributed array from one set of {@link Box boxes} to another, as the transposes of an FFT do. It is set up
 * once, and can then run any number of times, on any spans of any type.
 *
 * {@snippet :
 * Box rows = Grid.of(world.size(), new int[] {0, 1}, new boolean[2]).box(world.rank(), 300, 200);
 * Box columns = Grid.of(world.size(), new int[] {1, 0}, new boolean[2]).box(world.rank(), 300, 200);
 * double[] byRows = new double[(int) rows.count()];
 * double[] byColumns = new double[(int) columns.count()];
 * try (Redistribution transpose = Redistribution.of(world, rows, columns)) {
 *     transpose.run(Span.of(byRows), Span.of(byColumns));
 * }
 * }
 *
 * <p>Every rank calls {@link #run} or {@link #start} equally often, in the same order and with the same type. A rank
 * then talks only to those that it shares elements with, and never meets the program's messages or collectives. Data
 * goes straight from span to span, with no copy of the whole. The axes keep their order.
 *
 * <p>It remembers how it cut up the last 8 pairs of spans, so using those again allocates next to nothing. That keeps
 * their arrays from being collected until it is closed. A span with gaps is known again only as the same
 * object, so make it once. Only one thread may call a redistribution at a time.
 *
 * <h2 id="failures">Failures</h2>
 *
 * <p>A rank that passes a bad span throws {@link IllegalArgumentException}, and breaks the redistribution on every
 * rank. The others get an {@link AbortedException} that names that rank and the argument: from the same call if they
 * wait for its data, and otherwise from their first call, or {@link #close}, after the news has come. A broken
 * redistribution can only be closed. The communicator that it was made from stays usable.
 */
public final class Redistribution implements AutoCloseable {
    private static final int MAX_TRANSFERS = 8;

    private final Routes routes;
    private final Box from;
    private final Box to;

    /** The pairs of spans that are already cut up, least recently used first. */
    private final List<BoxTransfer> transfers = new ArrayList<>(MAX_TRANSFERS);

    private boolean closed;

    private Redistribution(Routes routes, Box from, Box to) {
        this.routes = routes;
        this.from = from;
        this.to = to;
    }

    /**
     * {@return a redistribution that takes this rank's elements from the box {@code from}, and gives it those of the
     * box {@code to}} Collective. It takes each rank time and memory in proportion to the number of ranks.
     *
     * <p>Any box may be empty. The {@code to} boxes may overlap, and need not cover the array.
     *
     * @throws IllegalArgumentException on every rank, if on any a box is null or has another shape than the rest, if
     *     two {@code from} boxes overlap, or if a {@code to} box has an element that no {@code from} box has
     */
    public static Redistribution of(Communicator communicator, Box from, Box to) {
        if (communicator == null) {
            throw new IllegalArgumentException("communicator is null; pass the one whose ranks hold the array");
        }
        Tiling sources = Tiling.gather(communicator, from, "from");
        Tiling targets = Tiling.gather(communicator, to, "to");
        sources.checkDisjoint();
        sources.checkCovers(to, "to");
        List<Routes.Peer> peers = new ArrayList<>();
        for (int rank = 0; rank < communicator.size(); rank++) {
            Box sent = targets.shared(rank, from);
            Box received = sources.shared(rank, to);
            if (sent != null || received != null || rank == communicator.rank()) {
                peers.add(new Routes.Peer(rank, sent, received));
            }
        }
        return new Redistribution(Routes.connect(communicator, peers), from, to);
    }

    /**
     * Fills {@code recv} with the elements of this rank's {@code to} box, and blocks until it has them and {@code send}
     * may be reused. Collective. Each span holds its box in row-major order, and may have gaps, as the interior of a
     * field with ghost cells has.
     *
     * @throws IllegalArgumentException if a span is null or has not its box's count, the two differ in type or share
     *     any memory, or they break the communicator's <a href="../api/Communicator.html#memory">rules for memory</a>
     * @throws IllegalStateException if this is closed
     * @throws JcclException if ranks disagree on the type, or another rank has <a href="#failures">failed</a>
     */
    public void run(Span send, Span recv) {
        checkOpen();
        try {
            transfer(send, recv).run();
        } catch (IllegalArgumentException | IllegalStateException | JcclException failure) {
            throw routes.fail(failure);
        }
    }

    /**
     * Starts what {@link #run} does, and returns its request without blocking. Collective; other ranks may call {@code
     * run}. Until the request has finished, do not change {@code send} or use {@code recv}. Several may be under way,
     * each with a {@code recv} of its own.
     *
     * @throws IllegalArgumentException as {@code run} does, and for memory of a confined arena
     * @throws IllegalStateException if this is closed
     * @throws JcclException if this is <a href="#failures">broken</a>
     */
    public Request start(Span send, Span recv) {
        checkOpen();
        try {
            return transfer(send, recv).start();
        } catch (IllegalArgumentException | IllegalStateException | JcclException failure) {
            throw routes.fail(failure);
        }
    }

    /**
     * Closes this rank's end, without waiting for other ranks. Await every request first. Closing again does nothing.
     *
     * @throws JcclException if this <a href="#failures">broke</a> and no call has reported that yet, or a request was
     *     never awaited
     */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            transfers.forEach(BoxTransfer::close);
            transfers.clear();
            routes.close();
        }
    }

    /** {@return this rank's two boxes} */
    @Override
    public String toString() {
        return "Redistribution[from " + from + " to " + to + "]";
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("this redistribution is closed; make another with Redistribution.of");
        }
    }

    private BoxTransfer transfer(Span send, Span recv) {
        checkCount(send, "send", from, "from");
        checkCount(recv, "recv", to, "to");
        routes.checkUnbroken();
        for (int i = transfers.size() - 1; i >= 0; i--) {
            if (transfers.get(i).isFor(send, recv)) {
                transfers.add(transfers.remove(i));
                return transfers.getLast();
            }
        }
        if (send.type() != recv.type()) {
            throw new IllegalArgumentException("send holds " + send.type() + " but recv holds " + recv.type()
                    + "; they must have one type. Span.as views the same bytes as another");
        } else if (send.overlaps(recv)) {
            throw new IllegalArgumentException(
                    "send and recv overlap, and a redistribution does not work in place; pass separate memory");
        }
        if (transfers.size() == MAX_TRANSFERS) {
            transfers.removeFirst().close();
        }
        transfers.add(new BoxTransfer(routes, send, from, recv, to));
        return transfers.getLast();
    }

    private static void checkCount(@Nullable Span span, String name, Box box, String boxName) {
        if (span == null) {
            throw new IllegalArgumentException(name + " is null; for an empty box, view an empty array");
        } else if (span.count() != box.count()) {
            throw new IllegalArgumentException(name + " has " + span.count() + " elements, but " + boxName + " is "
                    + box + ", which has " + box.count() + "; use slice or box to pass part of a span");
        }
    }
}
