package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.MatchedMessage;
import io.jccl.api.Operations;
import io.jccl.api.Plan;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.internal.channel.Form;
import io.jccl.internal.enqueue.Async;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.enqueue.Group;
import io.jccl.internal.enqueue.Preparer;
import io.jccl.internal.message.Receive;
import io.jccl.internal.proxy.Failure;
import java.lang.foreign.Arena;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Communicator}. It only passes each call on. */
final class JcclCommunicator extends ShortForms {
    private final Member member;
    private final Blocking blocking;
    private final Async async;
    private final Preparer preparer;
    private final AtomicBoolean closed = new AtomicBoolean();

    JcclCommunicator(Member member) {
        super(member);
        this.member = member;
        this.blocking = member.blocking(Form.PLAIN);
        this.async = new Async(member.engine(), member.planner());
        this.preparer = new Preparer(member.engine(), member.planner());
        member.family().owner().count(1);
    }

    @Override
    public int rank() {
        return member.rank();
    }

    @Override
    public int size() {
        return member.size();
    }

    @Override
    public int maxTag() {
        // Tags travel in our own envelopes, so MPI's limit does not bind them.
        return Integer.MAX_VALUE;
    }

    @Override
    public Communicator duplicate() {
        return requireNonNull(child(Form.DUPLICATE, 0, 0));
    }

    @Override
    public @Nullable Communicator split(int color, int key) {
        return child(Form.SPLIT, color, key);
    }

    @Override
    public Communicator splitByHost() {
        return requireNonNull(child(Form.SPLIT_BY_HOST, member.host(), 0));
    }

    @Override
    public void abort(String reason) {
        member.engine()
                .abort(new Failure(
                        Failure.Kind.ABORTED, "rank " + rank() + " aborted the communicator: " + reason, null));
    }

    @Override
    public void close() {
        Failure unseen = member.engine().close("closed the communicator");
        if (!closed.getAndSet(true)) {
            member.family().owner().count(-1);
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
        return blocking.sendRecv(send, to, recv, from, tag);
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
        return member.allocate(arena, type, count);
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
        Group.run(member.engine(), member.planner(), body);
    }

    @Override
    public String toString() {
        return "Communicator[rank " + rank() + " of " + size() + "]";
    }

    Member member() {
        return member;
    }

    private @Nullable Communicator child(Form form, int color, int key) {
        Member child = member.split(form, color, key, member.family());
        return child == null ? null : new JcclCommunicator(child);
    }

    private MatchedMessage claimedBy(Receive probe) {
        return new ClaimedMessage(probe, blocking, async);
    }
}
