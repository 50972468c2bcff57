package io.jccl.internal.bench;

import io.jccl.api.Blocks;
import io.jccl.api.Box;
import io.jccl.api.Span;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;

/** MPI's own calls on the world communicator, as the patterns need them. Each is bound to its arguments beforehand. */
public interface PatternPeer {
    Runnable barrier();

    /** Opens a file, writes a box of doubles with three axes through a view, syncs and closes. */
    Runnable writeAll(Path file, Span data, Box box);

    /** Opens a file, reads such a box of the array that starts at this offset, and closes. */
    Runnable readAll(Path file, long offsetBytes, Span data, Box box);

    /** Sums floats or doubles, or takes the greatest of ints. In place if the two spans are one. */
    IntConsumer allReduce(Span send, Span recv);

    Runnable allToAll(Span send, Span recv);

    /** Starts a receive and a send for each face, with its index as the tag, and waits for them all. */
    Runnable exchange(List<Span> sent, int to, List<Span> received, int from);

    /** Starts a receive and a send for each rank's block that is not empty, and waits for them all. */
    Runnable exchangeBlocks(DoubleBuffer sent, Blocks sentBlocks, DoubleBuffer received, Blocks receivedBlocks);

    /** Splits the world, runs a barrier on the part, and frees it. */
    Runnable splitOnce();

    /** One box of a field goes to a rank, and another of the same extent comes from one. */
    @SuppressWarnings("ArrayRecordComponent")
    record Shift(int[] sentCorner, int to, int[] receivedCorner, int from, int[] extent) {}

    /** Makes them in turn, by vector datatypes, on a direct buffer of doubles with three axes. */
    Runnable shift(int[] shape, List<Shift> shifts);

    /** Moves doubles with three axes from one box for each rank to another, with a datatype for each pair's part. */
    Runnable allToAllW(Span send, List<Box> from, Span recv, List<Box> to);

    /** Exchanges the counts, and then so many bytes with each rank. It gets as many as it sends. */
    Runnable allToAllV(int[] counts);
}
