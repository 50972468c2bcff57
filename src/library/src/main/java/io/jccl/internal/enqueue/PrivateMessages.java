package io.jccl.internal.enqueue;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.GroupBody;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.memory.SpanAccess;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;

/** The library's own messages on a communicator, which no receive or probe of the program's can match. */
public final class PrivateMessages {
    /** What they are for. Each has its tag. */
    public enum Topic {
        SUBSET,
        EXCHANGE,
        REDUCE
    }

    /** Few enough to leave the topics their tags, and prime, so that no two round numbers share one. */
    private static final int SUBSET_TAGS = 2_000_000_011;

    private final Engine engine;
    private final int tag;

    public PrivateMessages(Engine engine, Topic topic) {
        this(engine, Communicator.ANY_TAG - 1 - topic.ordinal());
    }

    private PrivateMessages(Engine engine, int tag) {
        this.engine = engine;
        this.tag = tag;
    }

    /** For a subset with this tag of the program's. Tags that are {@link #SUBSET_TAGS} apart share their messages. */
    public static PrivateMessages ofSubset(Engine engine, int tag) {
        return new PrivateMessages(engine, Integer.MIN_VALUE + tag % SUBSET_TAGS);
    }

    public Request send(byte[] data, int peer, SendMode mode) {
        return start(new Send().bind(SpanAccess.regionOf(Span.of(data)), DataType.INT8, peer, tag, mode));
    }

    /** Starts to wait for a message, which {@link #take} then receives. */
    public PendingRequest claim(int peerOrAny) {
        return start(Receive.probe(Receive.Purpose.CLAIM, peerOrAny, tag));
    }

    public byte[] take(PendingRequest claim) {
        claim.await();
        Receive probe = (Receive) claim.operation();
        byte[] data = new byte[(int) probe.status().byteSize()];
        start(new Receive().bind(SpanAccess.regionOf(Span.of(data)), DataType.INT8, probe.peer(), tag, probe))
                .await();
        return data;
    }

    public byte[] sendRecv(byte[] data, int to, int from) {
        Request sent = send(data, to, SendMode.STANDARD);
        byte[] received = take(claim(from));
        sent.await();
        return received;
    }

    private PendingRequest start(Message message) {
        GroupBody.checkMayWait();
        PendingRequest request = new PendingRequest(engine, message);
        engine.start(request);
        return request;
    }
}
