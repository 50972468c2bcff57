package io.jccl.internal.bench;

import io.jccl.api.Blocks;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bench.Shape.Flow;
import java.util.List;

/**
 * One rank's arguments for one call, all made before the clock starts.
 *
 * @param inPlace whether {@code send} and {@code recv} both lie in {@code whole}; of a rooted collective, only the
 *     root's do
 * @param whole the larger of the two; like both spans out of place, it starts where its array or buffer does
 */
public record Operands(
        BenchCase row,
        int rank,
        boolean inPlace,
        Span send,
        Span recv,
        Span whole,
        Blocks blocks,
        ReduceOp op,
        int root,
        int next,
        int previous) {

    static Operands of(BenchCase row, int rank, boolean inPlace, Span sendMemory, Span recvMemory) {
        Flow flow = row.collective().shape.flow();
        Blocks blocks = Blocks.packed(row.blockCounts(rank));
        Span send = sendMemory.slice(0, flow == Flow.BLOCK_TO_WHOLE ? blocks.count(rank) : row.wholeCount());
        Span recv = recvMemory.slice(0, flow == Flow.WHOLE_TO_BLOCK ? blocks.count(rank) : row.wholeCount());
        Span whole = flow == Flow.BLOCK_TO_WHOLE ? recv : send;
        boolean shares = inPlace && (row.root() == BenchCase.NO_ROOT || row.root() == rank);
        if (shares) {
            send = flow == Flow.BLOCK_TO_WHOLE ? whole.block(blocks, rank) : whole;
            recv = flow == Flow.WHOLE_TO_BLOCK ? whole.block(blocks, rank) : whole;
        }
        int next = (rank + 1) % row.ranks();
        int previous = Math.floorMod(rank - 1, row.ranks());
        return new Operands(
                row, rank, shares, send, recv, whole, blocks, row.op().reduceOp(), row.root(), next, previous);
    }

    /** The same call, in a ring whose data goes {@code distance} ranks ahead. */
    Operands shifted(int distance) {
        int ahead = Math.floorMod(rank + distance, row.ranks());
        int behind = Math.floorMod(rank - distance, row.ranks());
        return new Operands(row, rank, inPlace, send, recv, whole, blocks, op, root, ahead, behind);
    }

    /** A broadcast's one buffer. */
    public Span data() {
        return rank == root ? send : recv;
    }

    /** The other rank of a ping-pong pair. */
    public int partner() {
        return rank ^ 1;
    }

    /** A ping-pong's two halves in the order that this rank takes them. */
    public <T> List<T> sendAndRecvInTurn(T sending, T receiving) {
        return rank < partner() ? List.of(sending, receiving) : List.of(receiving, sending);
    }
}
