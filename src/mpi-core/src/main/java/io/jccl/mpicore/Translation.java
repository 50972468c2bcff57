package io.jccl.mpicore;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.Operations;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.Status;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Translates one MPI call into jccl's. It turns buffers into spans, and collects the requests that were started and the
 * work that is left for when they finish.
 */
public class Translation {
    /** A buffer's blocks, one for each rank. */
    record Placed(Span span, Blocks blocks) {}

    public final CommBacking comm;
    final boolean waits;

    /** The jccl requests that a non-blocking call has started. Only a few collectives need a second. */
    @Nullable
    Request first;

    @Nullable
    Request second;

    /** Whether the call is a receive. A blocking receive also sets {@code status}. */
    boolean receives;

    public @Nullable Status status;

    @Nullable
    Runnable afterwards;

    /**
     * Whether a copy of the input is sent. That is so on a second attempt, after jccl has refused the call because its
     * buffers may overlap, and where a dialect lets a program reuse them at once.
     */
    public boolean copiesInput;

    public Translation(CommBacking comm, boolean waits) {
        this.comm = comm;
        this.waits = waits;
    }

    final Operations<?> operations() {
        return waits ? comm.blocking() : comm.communicator().async();
    }

    /** The number of ranks in a collective. */
    final int ranks() {
        comm.checkIntra();
        return comm.worldRanks.length;
    }

    /** Records the request that a call on {@link #operations} returned. A blocking call has none. */
    final void track(Object operation) {
        if (!waits) {
            first = (Request) operation;
        }
    }

    public final void afterwards(Runnable action) {
        Runnable later = afterwards;
        afterwards = later == null
                ? action
                : () -> {
                    action.run();
                    later.run();
                };
    }

    /**
     * The span to send. mpi.jar copies arrays, so programs may send from the buffer that they receive into; in that
     * case this returns a copy too.
     */
    public final Span input(@Nullable Object buffer, int count, @Nullable TypeBacking type, @Nullable Object received) {
        return apart(TypeBacking.spanOf(buffer, count, type), buffer, received);
    }

    public final Span output(@Nullable Object buffer, int count, @Nullable TypeBacking type) {
        return TypeBacking.spanOf(buffer, count, type);
    }

    /**
     * The span and blocks to send in a V collective. Blocks are counted in elements of {@code unit} where {@link #like}
     * allows that.
     */
    final Placed inputs(
            @Nullable Object buffer,
            int @Nullable [] counts,
            int @Nullable [] displs,
            @Nullable TypeBacking type,
            DataType unit,
            @Nullable Object received) {
        Placed placed = place(buffer, counts, displs, TypeBacking.usable(type), unit);
        return new Placed(apart(placed.span, buffer, received), placed.blocks);
    }

    final Placed outputs(
            @Nullable Object buffer,
            int @Nullable [] counts,
            int @Nullable [] displs,
            @Nullable TypeBacking type,
            DataType unit) {
        return place(buffer, counts, displs, TypeBacking.usable(type), unit);
    }

    /** The total count of {@code blocks} blocks with {@code count} elements each. */
    static int total(int count, int blocks) {
        return Math.multiplyExact(Fault.count(count), blocks);
    }

    static long bytesIn(Span span) {
        return span.count() * span.type().byteSize();
    }

    /**
     * Views the span as {@code type} if it is empty or either type is bytes. Any other mismatch is left for jccl to
     * refuse.
     */
    static Span like(Span span, DataType type) {
        return span.type() != type && (span.count() == 0 || span.type() == DataType.UINT8 || type == DataType.UINT8)
                ? span.as(type)
                : span;
    }

    /** Views an empty span as bytes, because in MPI empty messages match whatever their datatypes. */
    static Span bytesIfEmpty(Span span) {
        return span.count() == 0 ? span.as(DataType.UINT8) : span;
    }

    static Span scratchLike(Span span) {
        return scratch(span.type(), span.count());
    }

    static Span scratch(DataType type, long count) {
        return Span.of(new long[Math.toIntExact(Math.ceilDiv(count * type.byteSize(), Long.BYTES))])
                .as(type)
                .slice(0, count);
    }

    static Span copyOf(Span span) {
        Span copy = scratchLike(span);
        span.copyTo(copy);
        return copy;
    }

    @SuppressWarnings("ReferenceEquality")
    final Span apart(Span sent, @Nullable Object buffer, @Nullable Object received) {
        return copiesInput || (buffer == received && buffer != null && sent.isContiguous()) ? copyOf(sent) : sent;
    }

    private Placed place(
            @Nullable Object buffer,
            int @Nullable [] givenCounts,
            int @Nullable [] givenDispls,
            TypeBacking type,
            DataType unit) {
        int ranks = ranks();
        TypeMap map = type.map;
        int[] counts = Fault.atLeast(givenCounts, ranks, "the array of counts");
        int[] displs = Fault.atLeast(givenDispls, ranks, "the array of displacements");
        long[] offsets = new long[ranks];
        long[] lengths = new long[ranks];
        int start = Integer.MAX_VALUE;
        int end = Integer.MIN_VALUE;
        for (int rank = 0; rank < ranks; rank++) {
            if (Fault.count(counts[rank]) > 0) {
                start = Math.min(start, displs[rank]);
                end = Math.max(end, Math.addExact(displs[rank], counts[rank]));
            }
        }
        Span span;
        if (map.isPlain()) {
            span = like(type.at(buffer, start * map.bytes, start > end ? 0 : end - start), unit);
        } else {
            span = like(
                    Span.concat(IntStream.range(0, ranks)
                            .mapToObj(rank -> type.at(buffer, displs[rank] * map.extent(), counts[rank]))
                            .toList()),
                    unit);
        }
        int unitBytes = span.type().byteSize();
        for (int rank = 0; rank < ranks; rank++) {
            long offsetBytes = counts[rank] == 0 ? 0 : ((long) displs[rank] - start) * map.bytes;
            Fault.unless(
                    ((counts[rank] * map.bytes) | offsetBytes) % unitBytes == 0,
                    ErrorClass.TYPE,
                    "a block is not a whole number of the other datatype's elements");
            lengths[rank] = counts[rank] * map.bytes / unitBytes;
            offsets[rank] = offsetBytes / unitBytes;
        }
        return new Placed(span, map.isPlain() ? Blocks.at(lengths, offsets) : Blocks.packed(lengths));
    }
}
