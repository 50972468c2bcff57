package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.MatchedMessage;
import io.jccl.api.Span;
import io.jccl.api.Values;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.operation.Failure;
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
    private final JcclCommunicator communicator;
    private final CommState state;
    private final ByteCalls bytes;
    private final Codec<T> codec;

    CodedValues(JcclCommunicator communicator, ByteCalls bytes, Codec<T> codec) {
        this.communicator = communicator;
        this.state = communicator.state();
        this.bytes = bytes;
        this.codec = Arguments.present(codec, "codec");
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
        communicator.send(Span.of(codec.encode(Arguments.present(value, "value"))), peer, tag);
    }

    @Override
    public @Nullable T recv(int peer, int tag) {
        MatchedMessage message = communicator.matchProbe(peer, tag);
        return peer == Communicator.NO_RANK
                ? null
                : decode(message.recvBytes(), message.status().source());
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

    /** Runs the user's code in the middle of a collective. Peers would wait for good if this rank merely left. */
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
