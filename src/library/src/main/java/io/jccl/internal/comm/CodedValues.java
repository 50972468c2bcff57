package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.Received;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.api.Values;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.enqueue.Async;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Receive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Values}. */
final class CodedValues<T> implements Values<T> {

    private final CommContext state;
    private final ByteCalls bytes;
    private final Blocking messages;
    private final Codec<T> codec;
    private final CodecName codecName;

    CodedValues(CommContext unnamed, Codec<T> codec) {
        this.codec = Arguments.present(codec, "codec");
        this.codecName = CodecName.of(codec);
        this.state = unnamed.named(codecName.addTo(unnamed.label()));
        this.bytes = new ByteCalls(state, state.blocking(CallOrigin.BYTES), state.blocking(CallOrigin.SEQUEL));
        this.messages = state.blocking(CallOrigin.PLAIN);
    }

    @Override
    public T broadcast(@Nullable T value, int root) {
        return decode(bytes.broadcast(state.rank() == root ? encode(value, "value") : null, root), root);
    }

    @Override
    public T scatter(@Nullable List<T> values, int root) {
        return decode(bytes.scatter(state.rank() == root ? encodeEach(values) : null, root), root);
    }

    @Override
    public List<T> allGather(T value) {
        return decodeEach(bytes.allGather(encode(value, "value")));
    }

    @Override
    public @Nullable List<T> gather(T value, int root) {
        byte[][] all = bytes.gather(encode(value, "value"), root);
        return all == null ? null : decodeEach(all);
    }

    @Override
    public List<T> allToAll(List<T> values) {
        return decodeEach(bytes.allToAll(encodeEach(values)));
    }

    @Override
    public T allReduce(T value, BinaryOperator<T> op) {
        Arguments.present(op, "op");
        ByteAlgorithms.Combiner combiner = (left, right, rightRank) -> orFail(
                "combining values",
                () -> codec.encode(requireNonNull(
                        op.apply(decode(left, state.rank()), decode(right, rightRank)), "op returned null")));
        return decode(new ByteAlgorithms(state).allReduce(encode(value, "value"), combiner), 0);
    }

    @Override
    public Map<Integer, T> exchange(Map<Integer, T> byDestination) {
        Arguments.present(byDestination, "byDestination").forEach((peer, value) -> {
            if (peer == null || peer < 0 || peer >= state.size()) {
                throw new IllegalArgumentException(
                        "byDestination has the key " + peer + "; give ranks from 0 to " + (state.size() - 1));
            }
            Arguments.present(value, "byDestination's value for rank " + peer);
        });
        Map<Integer, byte[]> outgoing = new HashMap<>();
        byDestination.forEach((peer, value) -> outgoing.put(peer, encode(value, "value")));
        Map<Integer, T> bySource = new TreeMap<>();
        new ByteAlgorithms(state)
                .exchange(outgoing)
                .forEach((source, data) -> bySource.put(source, decode(data, source)));
        return bySource;
    }

    @Override
    public void send(T value, int peer, int tag) {
        messages.send(Span.of(encodeMessage(value)), peer, tag);
    }

    @Override
    public Request sendAsync(T value, int peer, int tag) {
        // A codec may return the value's own array, which the program is free to change.
        byte[] copy = encodeMessage(value).clone();
        return new Async(state.engine(), state.cache(), CallOrigin.PLAIN, state.label()).send(Span.of(copy), peer, tag);
    }

    @Override
    public @Nullable T recv(int peer, int tag) {
        return recvFrom(peer, tag).value();
    }

    @Override
    public Received<T> recvFrom(int peer, int tag) {
        Receive probe = messages.probe(Receive.Purpose.CLAIM, peer, tag);
        Status status = probe.status();
        if (peer == Communicator.NO_RANK) {
            return new Received<>(null, status.source(), status.tag());
        }
        byte codecNumber = probe.claimedCodec();
        byte[] data = ClaimedMessage.roomFor(status);
        messages.recvClaimed(Span.of(data), probe);
        CodecName sentBy = CodecName.ofMessage(codecNumber, data);
        if (sentBy.contradicts(codecName)) {
            throw new MismatchException("rank " + status.source() + " sent the value with tag " + status.tag() + " by "
                    + sentBy.text() + ", but rank " + state.rank() + " receives it by " + codecName.text()
                    + ", and has dropped it; use one codec on both sides");
        }
        return new Received<>(decode(data, status.source()), status.source(), status.tag());
    }

    private byte[] encodeMessage(T value) {
        return CodecName.encodeMessage(codec, Arguments.present(value, "value"));
    }

    private byte[] encode(@Nullable T value, String name) {
        T present = Arguments.present(value, name);
        return orFail("the codec, encoding " + name + ",", () -> codec.encode(present));
    }

    private byte[][] encodeEach(@Nullable List<T> values) {
        List<T> all = new ArrayList<>(Arguments.present(values, "values"));
        if (all.size() != state.size()) {
            throw new IllegalArgumentException(
                    "values has " + all.size() + " entries; give one for each of the " + state.size() + " ranks");
        }
        byte[][] encoded = new byte[all.size()][];
        Arrays.setAll(encoded, rank -> encode(all.get(rank), "values[" + rank + "]"));
        return encoded;
    }

    /** Runs the user's code in the middle of a collective. If it throws, the communicator is aborted, or the peers would wait for ever. */
    private byte[] orFail(String what, Supplier<byte[]> work) {
        try {
            return requireNonNull(work.get(), "the codec returned null");
        } catch (RuntimeException | Error thrown) {
            Failure failure = new Failure(Failure.Kind.OTHER, what + " threw " + thrown, thrown);
            state.engine().abort(failure);
            throw failure.toException();
        }
    }

    private T decode(byte[] data, int source) {
        try {
            return codec.decode(data);
        } catch (RuntimeException thrown) {
            throw new JcclException(
                    "the codec cannot decode the value from rank " + source + ", of " + data.length + " bytes: "
                            + thrown.getMessage(),
                    thrown);
        }
    }

    private List<T> decodeEach(byte[][] byRank) {
        List<T> values = new ArrayList<>(byRank.length);
        for (byte[] data : byRank) {
            values.add(decode(data, values.size()));
        }
        return values;
    }
}
