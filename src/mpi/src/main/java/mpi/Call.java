package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.Operations;
import io.jccl.api.Span;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call of the program's while it is being translated: its operands as spans, and what is left to do when it has finished. */
class Call {
    /** A buffer's blocks, one for each rank. */
    record Placed(Span span, Blocks blocks) {}

    final CommState comm;
    final boolean waits;

    /** What it has started, unless it waits. */
    List<io.jccl.api.Request> requests = List.of();

    /** Whether it is a receive, and if it waits what that found. */
    boolean receives;

    io.jccl.api.@Nullable Status status;

    @Nullable
    Runnable afterwards;

    /** Set for a second try, after jccl has refused the first. */
    boolean copiesInput;

    Call(CommState comm, boolean waits) {
        this.comm = comm;
        this.waits = waits;
    }

    final Operations<?> operations() {
        return waits ? comm.blocking() : comm.communicator().async();
    }

    /** Takes what one of {@link #operations} has returned. */
    final void track(Object operation) {
        if (!waits) {
            requests = List.of((io.jccl.api.Request) operation);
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

    /** mpi.jar copies arrays, so what is sent may overlap what is received into in any way. Then this copies it too. */
    final Span input(@Nullable Object buffer, int count, @Nullable Datatype type, @Nullable Object received) {
        return apart(Datatype.usable(type).views.of(requireNonNull(type).map, buffer, count), buffer, received);
    }

    final Span output(@Nullable Object buffer, int count, @Nullable Datatype type) {
        return Datatype.usable(type).views.of(requireNonNull(type).map, buffer, count);
    }

    /** The blocks are counted in elements of {@code unit}, if that is another way to read the same bytes. */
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

    /** A block of this count for each of so many. */
    static int total(int count, int blocks) {
        return Math.multiplyExact(Fault.count(count), blocks);
    }

    static long bytesIn(Span span) {
        return span.count() * span.type().byteSize();
    }

    /** Bytes stand for any type. Other types that differ are left for jccl to refuse. */
    static Span like(Span span, DataType type) {
        return span.type() != type && (span.count() == 0 || span.type() == DataType.UINT8 || type == DataType.UINT8)
                ? span.as(type)
                : span;
    }

    /** Nothing is nothing in any datatype. */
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
        int first = Integer.MAX_VALUE;
        int end = Integer.MIN_VALUE;
        for (int rank = 0; rank < ranks; rank++) {
            if (Fault.count(counts[rank]) > 0) {
                first = Math.min(first, displs[rank]);
                end = Math.max(end, Math.addExact(displs[rank], counts[rank]));
            }
        }
        Span span;
        if (map.isPlain()) {
            span = like(Views.at(map, buffer, first * map.bytes, first > end ? 0 : end - first), unit);
        } else {
            span = like(
                    Span.concat(IntStream.range(0, ranks)
                            .mapToObj(rank -> Views.at(map, buffer, displs[rank] * map.extent(), counts[rank]))
                            .toList()),
                    unit);
        }
        int unitBytes = span.type().byteSize();
        for (int rank = 0; rank < ranks; rank++) {
            long offsetBytes = counts[rank] == 0 ? 0 : ((long) displs[rank] - first) * map.bytes;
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
