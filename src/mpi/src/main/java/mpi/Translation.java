package mpi;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.Operations;
import io.jccl.api.Span;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Translates one MPI call into jccl's. It turns buffers into spans, and collects the requests that were started and the
 * work that is left for when they finish.
 */
class Translation {
    /** A buffer's blocks, one for each rank. */
    record Placed(Span span, Blocks blocks) {}

    final CommBacking comm;
    final boolean waits;

    /** The jccl requests that a non-blocking call has started. Only a few collectives need a second. */
    io.jccl.api.@Nullable Request first;

    io.jccl.api.@Nullable Request second;

    /** Whether the call is a receive. A blocking receive also sets {@code status}. */
    boolean receives;

    io.jccl.api.@Nullable Status status;

    @Nullable
    Runnable afterwards;

    /**
     * Set when jccl has refused the call, perhaps because its buffers overlap. The second attempt sends a copy of the
     * input.
     */
    boolean copiesInput;

    Translation(CommBacking comm, boolean waits) {
        this.comm = comm;
        this.waits = waits;
    }

    final Operations<?> operations() {
        return waits ? comm.blocking() : comm.communicator().async();
    }

    /** Records the request that a call on {@link #operations} returned. A blocking call has none. */
    final void track(Object operation) {
        if (!waits) {
            first = (io.jccl.api.Request) operation;
        }
    }

    final void afterwards(Runnable action) {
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
    final Span input(@Nullable Object buffer, int count, @Nullable Datatype type, @Nullable Object received) {
        return apart(Datatype.spanOf(buffer, count, type), buffer, received);
    }

    final Span output(@Nullable Object buffer, int count, @Nullable Datatype type) {
        return Datatype.spanOf(buffer, count, type);
    }

    /**
     * The span and blocks to send in a V collective. Blocks are counted in elements of {@code unit} where {@link #like}
     * allows that.
     */
    final Placed inputs(
            @Nullable Object buffer,
            int @Nullable [] counts,
            int @Nullable [] displs,
            @Nullable Datatype type,
            DataType unit,
            @Nullable Object received) {
        Placed placed = place(buffer, counts, displs, Datatype.usable(type).map, unit);
        return new Placed(apart(placed.span, buffer, received), placed.blocks);
    }

    final Placed outputs(
            @Nullable Object buffer,
            int @Nullable [] counts,
            int @Nullable [] displs,
            @Nullable Datatype type,
            DataType unit) {
        return place(buffer, counts, displs, Datatype.usable(type).map, unit);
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
        return Span.of(new long[Math.toIntExact(Math.ceilDiv(bytesIn(span), Long.BYTES))])
                .as(span.type())
                .slice(0, span.count());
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
            TypeMap map,
            DataType unit) {
        int ranks = comm.worldRanks.length;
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
            span = like(Views.at(map, buffer, start * map.bytes, start > end ? 0 : end - start), unit);
        } else {
            span = like(
                    Span.concat(IntStream.range(0, ranks)
                            .mapToObj(rank -> Views.at(map, buffer, displs[rank] * map.extent(), counts[rank]))
                            .toList()),
                    unit);
        }
        int unitBytes = span.type().byteSize();
        for (int rank = 0; rank < ranks; rank++) {
            long offsetBytes = counts[rank] == 0 ? 0 : ((long) displs[rank] - start) * map.bytes;
            Fault.unless(
                    ((counts[rank] * map.bytes) | offsetBytes) % unitBytes == 0,
                    MPI.ERR_TYPE,
                    "a block is not a whole number of the other datatype's elements");
            lengths[rank] = counts[rank] * map.bytes / unitBytes;
            offsets[rank] = offsetBytes / unitBytes;
        }
        return new Placed(span, map.isPlain() ? Blocks.at(lengths, offsets) : Blocks.packed(lengths));
    }
}
