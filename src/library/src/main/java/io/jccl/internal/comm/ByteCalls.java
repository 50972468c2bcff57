package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.enqueue.Blocking;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The short forms for byte arrays: an exchange of lengths, and then the payloads. */
public record ByteCalls(CommContext state, Blocking lengths, Blocking payloads) implements AllGather {
    byte[] broadcast(byte @Nullable [] data, int root) {
        boolean isRoot = state.rank() == root;
        int[] length = {isRoot ? Arguments.present(data, "data").length : 0};
        lengths.broadcast(Span.of(length), root);
        byte[] result = isRoot ? requireNonNull(data) : new byte[length[0]];
        payloads.broadcast(Span.of(result), root);
        return result;
    }

    @Override
    public byte[][] allGather(byte[] data) {
        long[] counts = new long[state.size()];
        lengths.allGather(lengthOf(data), Span.of(counts));
        Blocks blocks = Blocks.packed(counts);
        Span all = roomFor(blocks);
        payloads.allGatherV(Span.of(data), all, blocks);
        return unpack(all, blocks);
    }

    byte @Nullable [][] gather(byte[] data, int root) {
        long[] counts = new long[state.size()];
        lengths.gather(lengthOf(data), Span.of(counts), root);
        Blocks blocks = Blocks.packed(counts);
        Span all = roomFor(blocks);
        payloads.gatherV(Span.of(data), all, blocks, root);
        return state.rank() == root ? unpack(all, blocks) : null;
    }

    byte[][] allToAll(byte[][] data) {
        if (Arguments.present(data, "data").length != state.size()) {
            throw new IllegalArgumentException(
                    "data has " + data.length + " arrays; give one for each of the " + state.size() + " ranks");
        }
        long[] counts = new long[state.size()];
        Arrays.setAll(counts, rank -> Arguments.present(data[rank], "data[" + rank + "]").length);
        Blocks sent = Blocks.packed(counts);

        Span inPlace = Span.of(counts);
        lengths.allToAll(inPlace, inPlace);
        Blocks received = Blocks.packed(counts);
        Span incoming = roomFor(received);
        payloads.allToAllV(Span.of(data), sent, incoming, received);
        return unpack(incoming, received);
    }

    /** {@code data} is null off the root, and has an array for each rank there. */
    byte[] scatter(byte @Nullable [][] data, int root) {
        long[] counts = data == null
                ? new long[0]
                : Stream.of(data).mapToLong(part -> part.length).toArray();
        long[] length = new long[1];
        lengths.scatter(Span.of(counts), Span.of(length), root);
        byte[] own = new byte[(int) length[0]];
        payloads.scatterV(data == null ? null : Span.of(data), Blocks.packed(counts), Span.of(own), root);
        return own;
    }

    private static Span lengthOf(byte[] data) {
        return Span.of(new long[] {Arguments.present(data, "data").length});
    }

    // An array of longs holds more than the 2 GiB that an array of bytes does.
    private static Span roomFor(Blocks blocks) {
        return Span.of(new long[Math.toIntExact(Math.ceilDiv(blocks.total(), Long.BYTES))])
                .as(DataType.INT8);
    }

    private static byte[][] unpack(Span all, Blocks blocks) {
        byte[][] parts = new byte[blocks.ranks()][];
        Arrays.setAll(parts, rank -> all.block(blocks, rank).segment().toArray(ValueLayout.JAVA_BYTE));
        return parts;
    }
}
