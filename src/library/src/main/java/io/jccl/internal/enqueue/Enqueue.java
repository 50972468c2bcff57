package io.jccl.internal.enqueue;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.Operations;
import io.jccl.api.Plan;
import io.jccl.api.ReduceOp;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.SpanAccess;
import io.jccl.internal.operation.Label;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.reduce.Narrowed;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The way in for every operation: it checks the arguments and finds the compiled call. Subclasses decide what then happens to
 * it, so blocking, async, prepared and grouped calls differ in nothing else.
 */
public abstract class Enqueue<R extends @Nullable Object> implements Operations<R> {
    final Engine engine;

    final CallCache cache;
    final Label label;
    private final CallOrigin origin;
    private final boolean callerWaits;
    private final int rank;
    private final int ranks;

    Enqueue(Engine engine, CallCache cache, CallOrigin origin, Label label, boolean callerWaits) {
        this.label = label;
        this.engine = engine;
        this.cache = cache;
        this.origin = origin;
        this.callerWaits = callerWaits;
        this.rank = cache.rank();
        this.ranks = cache.ranks();
    }

    /** Takes a collective whose arguments have passed the checks. An operand's blocks are null unless it is a {@code V} form. */
    abstract R accept(
            CompiledCall compiled,
            Operator op,
            long count,
            Region input,
            @Nullable Blocks inputBlocks,
            Region output,
            @Nullable Blocks outputBlocks);

    abstract R acceptSend(Span data, int peer, int tag, SendMode mode);

    abstract R acceptReceive(Span data, int peer, int tag);

    @Override
    public final R barrier() {
        return acceptUniform(Collective.BARRIER, DataType.INT8, Operator.SUM, 0, 0, false, null, null);
    }

    @Override
    public final R broadcast(Span data, int root) {
        Span span = isRoot(root) ? readable(data, "data") : writable(data, "data");
        return acceptUniform(Collective.BROADCAST, span.type(), Operator.SUM, root, span.count(), false, span, span);
    }

    @Override
    public final R allReduce(Span send, Span recv, ReduceOp op) {
        return reduceVector(Collective.ALL_REDUCE, readable(send, "send"), writable(recv, "recv"), op, 0);
    }

    @Override
    public final R allReduce(Span data, ReduceOp op) {
        return reduceVector(Collective.ALL_REDUCE, data, writable(data, "data"), op, 0);
    }

    @Override
    public final R reduce(Span send, @Nullable Span recv, ReduceOp op, int root) {
        return reduceVector(
                Collective.REDUCE, readable(send, "send"), isRoot(root) ? writable(recv, "recv") : null, op, root);
    }

    @Override
    public final R scan(Span send, Span recv, ReduceOp op) {
        return reduceVector(Collective.SCAN, readable(send, "send"), writable(recv, "recv"), op, 0);
    }

    @Override
    public final R exclusiveScan(Span send, Span recv, ReduceOp op) {
        return reduceVector(Collective.EXCLUSIVE_SCAN, readable(send, "send"), writable(recv, "recv"), op, 0);
    }

    @Override
    public final R reduceScatter(Span send, Span recv, ReduceOp op) {
        return scatterLike(
                Collective.REDUCE_SCATTER,
                readable(send, "send"),
                null,
                recv,
                Operator.forType(op, send.type()),
                0,
                false);
    }

    @Override
    public final R reduceScatterV(Span send, Blocks sendBlocks, Span recv, ReduceOp op) {
        return scatterLike(
                Collective.REDUCE_SCATTER,
                readable(send, "send"),
                sendBlocks,
                recv,
                Operator.forType(op, send.type()),
                0,
                true);
    }

    @Override
    public final R scatter(@Nullable Span send, Span recv, int root) {
        return scatterLike(
                Collective.SCATTER,
                isRoot(root) ? readable(send, "send") : null,
                null,
                recv,
                Operator.SUM,
                root,
                false);
    }

    @Override
    public final R scatterV(@Nullable Span send, @Nullable Blocks sendBlocks, Span recv, int root) {
        return scatterLike(
                Collective.SCATTER,
                isRoot(root) ? readable(send, "send") : null,
                sendBlocks,
                recv,
                Operator.SUM,
                root,
                true);
    }

    @Override
    public final R allGather(Span send, Span recv) {
        return gatherLike(Collective.ALL_GATHER, send, writable(recv, "recv"), null, 0, false);
    }

    @Override
    public final R allGatherV(Span send, Span recv, Blocks recvBlocks) {
        return gatherLike(Collective.ALL_GATHER, send, writable(recv, "recv"), recvBlocks, 0, true);
    }

    @Override
    public final R gather(Span send, @Nullable Span recv, int root) {
        return gatherLike(Collective.GATHER, send, isRoot(root) ? writable(recv, "recv") : null, null, root, false);
    }

    @Override
    public final R gatherV(Span send, @Nullable Span recv, @Nullable Blocks recvBlocks, int root) {
        return gatherLike(
                Collective.GATHER, send, isRoot(root) ? writable(recv, "recv") : null, recvBlocks, root, true);
    }

    @Override
    public final R allToAll(Span send, Span recv) {
        boolean inPlace = Overlap.areTwins(readable(send, "send"), writable(recv, "recv"));
        long blockCount = Arguments.blockCount(send, ranks);
        return acceptUniform(Collective.ALL_TO_ALL, send.type(), Operator.SUM, 0, blockCount, inPlace, send, recv);
    }

    @Override
    public final R allToAllV(Span send, Blocks sendBlocks, Span recv, Blocks recvBlocks) {
        Arguments.sameType(readable(send, "send"), writable(recv, "recv"));
        Arguments.blocks(sendBlocks, "sendBlocks", send, ranks);
        Overlap.checkDisjoint(Arguments.blocks(recvBlocks, "recvBlocks", recv, ranks));
        Arguments.ownBlock(sendBlocks.count(rank), "sendBlocks", recvBlocks, "recvBlocks", rank);
        boolean inPlace = Overlap.areTwins(send, sendBlocks, recv, recvBlocks);
        return accept(
                compiled(Collective.ALL_TO_ALL, true, send.type(), Operator.SUM, 0, 0, inPlace),
                Operator.SUM,
                0,
                memoryOf(send),
                sendBlocks,
                memoryOf(recv),
                recvBlocks);
    }

    @Override
    public final R execute(Plan plan, Span send, Span recv) {
        ProvedPlan proved = PlanCall.proved(plan, ranks);
        long chunkCount = PlanCall.chunkCount(proved, readable(send, "send"), writable(recv, "recv"), rank);
        Operator op = proved.operator();
        long signature = Signature.of(proved.pattern(), CallOrigin.EXECUTE, false, send.type(), op, 0);
        return accept(
                cache.compiledForCount(signature, chunkCount, PlanCall.isInPlace(proved, send, recv, rank), op, proved),
                op,
                chunkCount,
                memoryOf(send),
                null,
                memoryOf(recv),
                null);
    }

    @Override
    public final R send(Span data, int peer, int tag) {
        return send(data, peer, tag, SendMode.STANDARD);
    }

    @Override
    public final R send(Span data, int peer, int tag, SendMode mode) {
        checkSend(data, peer, tag);
        return acceptSend(data, peer, tag, Arguments.present(mode, "mode"));
    }

    @Override
    public final R recv(Span data, int peer, int tag) {
        checkReceive(data, peer, tag);
        return acceptReceive(data, peer, tag);
    }

    final void checkSend(Span data, int peer, int tag) {
        readable(data, "data");
        Arguments.address(peer, tag, ranks, false);
    }

    final void checkReceive(Span data, int peer, int tag) {
        writable(data, "data");
        checkProbe(peer, tag);
    }

    final void checkProbe(int peer, int tag) {
        Arguments.address(peer, tag, ranks, true);
    }

    final <T extends Message> T labelled(T message) {
        message.label = label;
        return message;
    }

    /** Binds a call to its memory. */
    final Call bind(
            Call call,
            CompiledCall compiled,
            Operator op,
            long count,
            Region input,
            @Nullable Blocks inputBlocks,
            Region output,
            @Nullable Blocks outputBlocks) {
        call.label = label;
        call.bind(compiled, op, count, input, output);
        if (Signature.varies(compiled.signature)) {
            call.bindBlocks(inputBlocks, outputBlocks);
        }
        return call;
    }

    /** Logs a collective at debug level, each time it starts. */
    final void log(Call call) {
        if (Log.isDebugEnabled() && origin != CallOrigin.INIT && origin != CallOrigin.SEQUEL) {
            Log.debug("rank " + rank + ": " + call.describe(ranks) + ": "
                    + call.compiled().choice());
        }
    }

    Region memoryOf(@Nullable Span span) {
        if (span == null) {
            return Region.NONE;
        }
        return callerWaits
                ? SpanAccess.regionOf(span)
                : SpanAccess.regionOf(span).unattended();
    }

    /** A call that is not a {@code V} form. An operand is null where this rank has none. */
    private R acceptUniform(
            Collective collective,
            DataType type,
            Operator op,
            int root,
            long count,
            boolean inPlace,
            @Nullable Span send,
            @Nullable Span recv) {
        return accept(
                compiled(collective, false, type, op, root, count, inPlace),
                op,
                count,
                memoryOf(send),
                null,
                memoryOf(recv),
                null);
    }

    private R reduceVector(Collective collective, Span send, @Nullable Span recv, ReduceOp reduceOp, int root) {
        Operator op = Operator.forType(reduceOp, send.type());
        Arguments.wholeRecords(send.count(), op);
        boolean inPlace = recv != null && Overlap.areTwins(send, recv);
        if (op.wire() == null) {
            return acceptUniform(collective, send.type(), op, root, send.count(), inPlace, send, recv);
        }
        boolean skipsCopy = inPlace && !onlyRounds(collective, op, root);
        return acceptUniform(
                collective, op.wire(), op, root, send.count(), skipsCopy, narrowed(send, op), narrowed(recv, op));
    }

    /** A call whose input, where this rank has one, holds a block for each rank. */
    private R scatterLike(
            Collective collective,
            @Nullable Span send,
            @Nullable Blocks sendBlocks,
            Span recv,
            Operator op,
            int root,
            boolean varies) {
        Arguments.wholeRecords(writable(recv, "recv").count(), op);
        Blocks blocks = send != null && varies ? Arguments.blocks(sendBlocks, "sendBlocks", send, ranks) : null;
        boolean inPlace = false;
        if (send != null) {
            Arguments.sameType(send, recv);
            inPlace = isOwnBlock(recv, "recv", send, "send", blocks, "sendBlocks");
        }
        for (int peer = 0; blocks != null && op.isCustom() && peer < ranks; peer++) {
            Arguments.wholeRecords(blocks.count(peer), op);
        }
        if (inPlace && blocks != null && collective.reduces()) {
            Overlap.checkDisjoint(blocks);
        }
        if (inPlace && collective.reduces() && send != null && !send.isContiguous()) {
            writable(send, "send");
        }
        long count = commonCount(collective, recv, blocks, varies);
        DataType type = Objects.requireNonNullElse(op.wire(), recv.type());
        return accept(
                cache.compiled(
                        signature(collective, varies, type, op, root, blocks),
                        count,
                        inPlace && !onlyRounds(collective, op, root),
                        op),
                op,
                count,
                memoryOf(narrowed(send, op)),
                blocks,
                memoryOf(narrowed(recv, op)),
                null);
    }

    /** A call whose output, where this rank has one, holds a block for each rank. */
    private R gatherLike(
            Collective collective,
            Span send,
            @Nullable Span recv,
            @Nullable Blocks recvBlocks,
            int root,
            boolean varies) {
        readable(send, "send");
        Blocks blocks = recv != null && varies ? Arguments.blocks(recvBlocks, "recvBlocks", recv, ranks) : null;
        boolean inPlace = false;
        if (recv != null) {
            Arguments.sameType(send, recv);
            inPlace = isOwnBlock(send, "send", recv, "recv", blocks, "recvBlocks");
        }
        if (blocks != null) {
            Overlap.checkDisjoint(blocks);
        }
        long count = commonCount(collective, send, blocks, varies);
        return accept(
                cache.compiled(
                        signature(collective, varies, send.type(), Operator.SUM, root, blocks),
                        count,
                        inPlace,
                        Operator.SUM),
                Operator.SUM,
                count,
                memoryOf(send),
                null,
                memoryOf(recv),
                blocks);
    }

    /** Whether this rank's result is its own input, rounded by {@code via}. Even in place, the copy that rounds may not be skipped. */
    private boolean onlyRounds(Collective collective, Operator op, int root) {
        return op.wire() != null
                && collective.contributors(rank, ranks, root) == 1
                && collective != Collective.EXCLUSIVE_SCAN;
    }

    private static @Nullable Span narrowed(@Nullable Span floats, Operator op) {
        return floats == null || op.wire() == null
                ? floats
                : (Span) SpanAccess.spanOf(Narrowed.of(SpanAccess.regionOf(floats), op.wire()), op.wire());
    }

    /** The count that all ranks must agree on. It is 0 for a {@code V} form whose blocks only the root knows. */
    private static long commonCount(Collective collective, Span own, @Nullable Blocks blocks, boolean varies) {
        if (!varies) {
            return own.count();
        }
        return blocks == null || collective.hasRoot() ? 0 : Call.longest(blocks);
    }

    /** Checks a span that has the size of this rank's block of another, and returns whether it is that block. */
    private boolean isOwnBlock(
            Span part, String partName, Span whole, String wholeName, @Nullable Blocks blocks, String blocksName) {
        if (blocks == null) {
            Arguments.multiple(whole, wholeName, part, partName, ranks);
        } else {
            Arguments.ownBlock(part.count(), partName, blocks, blocksName, rank);
        }
        return Overlap.isInPlace(whole, blocks == null ? rank * part.count() : blocks.offset(rank), part);
    }

    final CompiledCall compiled(
            Collective collective, boolean varies, DataType type, Operator op, int root, long count, boolean inPlace) {
        return cache.compiled(Signature.of(collective, origin, varies, type, op, root), count, inPlace, op);
    }

    /** Between hosts the choice of algorithm depends on how far the blocks differ, where all ranks know that. */
    private long signature(
            Collective collective, boolean varies, DataType type, Operator op, int root, @Nullable Blocks blocks) {
        long signature = Signature.of(collective, origin, varies, type, op, root);
        return blocks == null || collective.hasRoot() || !cache.compiler().spansHosts()
                ? signature
                : Signature.withSkew(signature, blocks);
    }

    private boolean isRoot(int root) {
        Arguments.root(root, ranks);
        return rank == root;
    }

    private Span readable(@Nullable Span span, String name) {
        return Arguments.readable(span, name, callerWaits);
    }

    private Span writable(@Nullable Span span, String name) {
        return Arguments.writable(span, name, callerWaits);
    }
}
