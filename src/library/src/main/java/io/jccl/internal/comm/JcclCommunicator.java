package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Blocks;
import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.Counter;
import io.jccl.api.DataType;
import io.jccl.api.Grid;
import io.jccl.api.MatchedMessage;
import io.jccl.api.Operations;
import io.jccl.api.Plan;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.api.Stencil;
import io.jccl.api.Values;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.enqueue.Async;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.enqueue.GroupedCalls;
import io.jccl.internal.enqueue.Preparer;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Label;
import io.jccl.internal.p2p.Receive;
import java.lang.foreign.Arena;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Communicator}. It only passes each call on. */
public final class JcclCommunicator implements Communicator {
    private final CommContext state;
    private final Blocking blocking;
    private final Async async;
    private final Preparer preparer;
    private final ShortForms shortForms;
    private final ByteCalls bytes;
    /** Shared with its named views. */
    private final AtomicBoolean closed;

    private final Counters counters;

    public JcclCommunicator(CommContext state) {
        this(state, new AtomicBoolean(), new Counters());
        state.shared().openCommunicators().count(1);
    }

    private JcclCommunicator(CommContext state, AtomicBoolean closed, Counters counters) {
        this.closed = closed;
        this.counters = counters;

        this.state = state;
        this.blocking = state.blocking(CallOrigin.PLAIN);
        this.async = new Async(state.engine(), state.cache(), CallOrigin.PLAIN, state.label());
        this.preparer = new Preparer(state.engine(), state.cache(), state.label());
        this.shortForms = new ShortForms(blocking, state.size());
        this.bytes = new ByteCalls(state, state.blocking(CallOrigin.BYTES), state.blocking(CallOrigin.SEQUEL));
    }

    @Override
    public int rank() {
        return state.rank();
    }

    @Override
    public int size() {
        return state.size();
    }

    @Override
    public int maxTag() {
        // Tags travel in our own envelopes, so MPI's limit does not bind them.
        return Integer.MAX_VALUE;
    }

    @Override
    public Communicator duplicate() {
        return requireNonNull(child(CallOrigin.DUPLICATE, 0, 0));
    }

    @Override
    public @Nullable Communicator split(int color, int key) {
        return child(CallOrigin.SPLIT, color, key);
    }

    @Override
    public Communicator splitByHost() {
        return requireNonNull(child(CallOrigin.SPLIT_BY_HOST, state.host(), 0));
    }

    @Override
    public void abort(String reason) {
        state.engine()
                .abort(new Failure(
                        Failure.Kind.ABORTED, "rank " + rank() + " aborted the communicator: " + reason, null));
    }

    @Override
    public void close() {
        Failure unseen = state.engine().close();
        try {
            counters.closeAll();
        } finally {
            if (!closed.getAndSet(true)) {
                state.shared().openCommunicators().count(-1);
            }
        }
        if (unseen != null) {
            throw unseen.toException();
        }
    }

    @Override
    public void barrier() {
        blocking.barrier();
    }

    @Override
    public void broadcast(Span data, int root) {
        blocking.broadcast(data, root);
    }

    @Override
    public void allReduce(Span send, Span recv, ReduceOp op) {
        blocking.allReduce(send, recv, op);
    }

    @Override
    public void allReduce(Span data, ReduceOp op) {
        blocking.allReduce(data, op);
    }

    @Override
    public void reduce(Span send, @Nullable Span recv, ReduceOp op, int root) {
        blocking.reduce(send, recv, op, root);
    }

    @Override
    public void scan(Span send, Span recv, ReduceOp op) {
        blocking.scan(send, recv, op);
    }

    @Override
    public void exclusiveScan(Span send, Span recv, ReduceOp op) {
        blocking.exclusiveScan(send, recv, op);
    }

    @Override
    public void reduceScatter(Span send, Span recv, ReduceOp op) {
        blocking.reduceScatter(send, recv, op);
    }

    @Override
    public void scatter(@Nullable Span send, Span recv, int root) {
        blocking.scatter(send, recv, root);
    }

    @Override
    public void allGather(Span send, Span recv) {
        blocking.allGather(send, recv);
    }

    @Override
    public void gather(Span send, @Nullable Span recv, int root) {
        blocking.gather(send, recv, root);
    }

    @Override
    public void allToAll(Span send, Span recv) {
        blocking.allToAll(send, recv);
    }

    @Override
    public void allGatherV(Span send, Span recv, Blocks recvBlocks) {
        blocking.allGatherV(send, recv, recvBlocks);
    }

    @Override
    public void gatherV(Span send, @Nullable Span recv, @Nullable Blocks recvBlocks, int root) {
        blocking.gatherV(send, recv, recvBlocks, root);
    }

    @Override
    public void scatterV(@Nullable Span send, @Nullable Blocks sendBlocks, Span recv, int root) {
        blocking.scatterV(send, sendBlocks, recv, root);
    }

    @Override
    public void reduceScatterV(Span send, Blocks sendBlocks, Span recv, ReduceOp op) {
        blocking.reduceScatterV(send, sendBlocks, recv, op);
    }

    @Override
    public void allToAllV(Span send, Blocks sendBlocks, Span recv, Blocks recvBlocks) {
        blocking.allToAllV(send, sendBlocks, recv, recvBlocks);
    }

    @Override
    public long allReduce(long value, ReduceOp op) {
        return shortForms.allReduce(value, op);
    }

    @Override
    public double allReduce(double value, ReduceOp op) {
        return shortForms.allReduce(value, op);
    }

    @Override
    public boolean allReduce(boolean value, ReduceOp op) {
        return shortForms.allReduce(value, op);
    }

    @Override
    public long[] allGather(long value) {
        return shortForms.allGather(value);
    }

    @Override
    public long[] allToAll(long[] values) {
        return shortForms.allToAll(values);
    }

    @Override
    public byte[] broadcastBytes(byte @Nullable [] data, int root) {
        return bytes.broadcast(data, root);
    }

    @Override
    public byte[][] allGatherBytes(byte[] data) {
        return bytes.allGather(data);
    }

    @Override
    public byte @Nullable [][] gatherBytes(byte[] data, int root) {
        return bytes.gather(data, root);
    }

    @Override
    public byte[][] allToAllBytes(byte[][] data) {
        return bytes.allToAll(data);
    }

    @Override
    public void send(Span data, int peer, int tag) {
        blocking.send(data, peer, tag);
    }

    @Override
    public void send(Span data, int peer, int tag, SendMode mode) {
        blocking.send(data, peer, tag, mode);
    }

    @Override
    public Status recv(Span data, int peer, int tag) {
        return requireNonNull(blocking.recv(data, peer, tag));
    }

    @Override
    public Status sendRecv(Span send, int to, Span recv, int from, int tag) {
        return blocking.sendRecv(send, to, tag, recv, from, tag);
    }

    @Override
    public Status probe(int peer, int tag) {
        return blocking.probe(Receive.Purpose.PROBE, peer, tag).status();
    }

    @Override
    public Optional<Status> tryProbe(int peer, int tag) {
        return blocking.tryProbe(Receive.Purpose.PROBE, peer, tag).map(Receive::status);
    }

    @Override
    public Optional<DataType> tryProbeType(int peer, int tag) {
        return blocking.tryProbe(Receive.Purpose.PROBE, peer, tag).map(Receive::probedType);
    }

    @Override
    public MatchedMessage matchProbe(int peer, int tag) {
        return claimedBy(blocking.probe(Receive.Purpose.CLAIM, peer, tag));
    }

    @Override
    public Optional<MatchedMessage> tryMatchProbe(int peer, int tag) {
        return blocking.tryProbe(Receive.Purpose.CLAIM, peer, tag).map(this::claimedBy);
    }

    @Override
    public void execute(Plan plan, Span send, Span recv) {
        blocking.execute(plan, send, recv);
    }

    @Override
    public Span allocate(Arena arena, DataType type, long count) {
        return state.allocate(arena, type, count);
    }

    @Override
    public Span allocateShared(Arena arena, DataType type, long count) {
        return new SharedAllocation(state, CallOrigin.ALLOCATE_SHARED).allocate(arena, type, count);
    }

    @Override
    public Counter counter(long initial) {
        return counters.open(state, initial);
    }

    @Override
    public Operations<Request> async() {
        return async;
    }

    @Override
    public Operations<Prepared> prepare() {
        return preparer;
    }

    @Override
    public void group(Consumer<Operations<Request>> body) {
        GroupedCalls.run(state.engine(), state.cache(), state.label(), body);
    }

    @Override
    public String toString() {
        return "Communicator[rank " + rank() + " of " + size()
                + Label.suffix(state.label().text()) + (state.engine().isClosed() ? ", closed]" : "]");
    }

    @Override
    public Status sendRecv(Span send, int to, int sendTag, Span recv, int from, int recvTag) {
        return blocking.sendRecv(send, to, sendTag, recv, from, recvTag);
    }

    @Override
    public Communicator named(String label) {
        return view(Label.of(Arguments.present(label, "label"))
                .withExactTypes(state.label().exactTypes()));
    }

    @Override
    public Communicator withExactTypes() {
        return view(state.label().withExactTypes(true));
    }

    private Communicator view(Label label) {
        return new JcclCommunicator(state.named(label), closed, counters);
    }

    @Override
    public Communicator subset(int... ranks) {
        return new JcclCommunicator(Subset.of(state, ranks));
    }

    @Override
    public Communicator subset(int[] ranks, int tag) {
        return new JcclCommunicator(Subset.of(state, ranks, tag));
    }

    @Override
    public <T> Values<T> values(Codec<T> codec) {
        return new CodedValues<>(state, codec);
    }

    @Override
    public Prepared prepareHalo(Grid grid, Span field, int[] shape, int width, Stencil stencil) {
        return preparer.halo(grid, field, shape, width, stencil);
    }

    public CommContext state() {
        return state;
    }

    private @Nullable Communicator child(CallOrigin origin, int color, int key) {
        CommContext child = state.split(origin, color, key, state.shared());
        return child == null ? null : new JcclCommunicator(child);
    }

    private MatchedMessage claimedBy(Receive probe) {
        return new ClaimedMessage(probe, blocking, async);
    }
}
