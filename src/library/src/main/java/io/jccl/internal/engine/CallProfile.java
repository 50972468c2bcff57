package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.profile.RankProfile;
import io.jccl.internal.profile.Row;
import io.jccl.internal.profile.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts one communicator's calls, and times them for as long as they hold its lock, under which it changes. {@link ObservedWait} times
 * the rest.
 *
 * <p>Reading the clock twice would cost a short call a tenth of its time. So once a row has many calls, a random sample of the short ones is
 * timed, and stands for all.
 */
final class CallProfile {
    private static final int EXACT_CALLS = 1024;
    private static final long MAX_SAMPLED_BYTES = 16 << 10;
    private static final int SAMPLE_BITS = 5;

    /** Indices for what is no collective, after those of {@link Signature#methodIndex}. */
    private static final int SEND = Signature.METHODS;

    private static final int RECV = SEND + 1;
    private static final int PROBE = SEND + 2;
    private static final int OWN_MESSAGE = SEND + 3;
    private static final int SEND_RECV = SEND + 4;
    private static final int GROUP = SEND + 5;

    /** A power of two. */
    private static final int CACHED_ROWS = 64;

    private record Cached(long labelHash, int index, Row row) {}

    private final RankProfile ofRank;
    private final Rows rows = new Rows();
    private final @Nullable Cached[] cache = new Cached[CACHED_ROWS];

    /** The row of the last collective, to which its sequel belongs. */
    private @Nullable Row lastOfTwoParts;

    /** The row of the call that is being timed, and how many calls that one stands for. */
    private @Nullable Row timed;

    private int weight;
    private long startNanos;
    private int random = 1;

    CallProfile(RankProfile ofRank) {
        this.ofRank = ofRank;
        ofRank.onOpen();
    }

    void begin(Call call) {
        long signature = call.compiled().signature;
        CallOrigin origin = Signature.origin(signature);
        Row row = origin == CallOrigin.SEQUEL ? lastOfTwoParts : null;
        if (row == null) {
            row = rowFor(call.label, Signature.methodIndex(signature), call);
            row.calls++;
        }
        if (origin != CallOrigin.PLAIN) {
            lastOfTwoParts = row;
        }
        time(row, join(row, call));
    }

    /** For a send, a receive, or one of each. */
    void begin(@Nullable Send send, @Nullable Receive receive) {
        Message first = send == null ? requireNonNull(receive) : send;
        int index = first.isPrivate()
                ? OWN_MESSAGE
                : receive == null ? SEND : send != null ? SEND_RECV : receive.isProbe() ? PROBE : RECV;
        Row row = rowFor(first.label, index, first);
        row.calls++;
        time(row, (send == null ? 0 : join(row, send)) + (receive == null ? 0 : join(row, receive)));
    }

    void begin(Operation<?> operation) {
        switch (operation) {
            case Call call -> begin(call);
            case Send send -> begin(send, null);
            default -> begin(null, (Receive) operation);
        }
    }

    void begin(List<PendingRequest> group) {
        if (group.isEmpty()) {
            return;
        }
        Operation<?> first = group.getFirst().operation();
        Row row = rowFor(first.label, GROUP, first);
        row.calls++;
        long bytes = 0;
        for (int i = 0; i < group.size(); i++) {
            bytes += join(row, group.get(i).operation());
        }
        time(row, bytes);
    }

    /** For the wait for a request that was counted when it started. */
    void resume(@Nullable Operation<?> operation) {
        if (operation != null && operation.profileRow != null) {
            time(operation.profileRow, operation.payloadBytes());
        }
    }

    /** The lock is about to be dropped. */
    void end() {
        Row row = timed;
        if (row != null) {
            row.busyNanos += weight * (System.nanoTime() - startNanos);
            timed = null;
        }
    }

    void close() {
        ofRank.onClose(rows);
    }

    /** Returns the size of the operation's memory. A receive adds its bytes later, once it knows them. */
    private static long join(Row row, Operation<?> operation) {
        long bytes = operation.payloadBytes();
        row.bytes += operation instanceof Receive ? 0 : bytes;
        // A blocking call reuses its operation, and storing a reference costs a barrier of the collector.
        if (operation.profileRow != row) {
            operation.profileRow = row;
        }
        return bytes;
    }

    private void time(Row row, long bytes) {
        random = random * 1_664_525 + 1_013_904_223;
        boolean exact = bytes > MAX_SAMPLED_BYTES || row.calls <= EXACT_CALLS;
        if (exact || random >>> (Integer.SIZE - SAMPLE_BITS) == 0) {
            timed = row;
            weight = exact ? 1 : 1 << SAMPLE_BITS;
            startNanos = System.nanoTime();
        }
    }

    private Row rowFor(Label label, int index, Operation<?> operation) {
        int place = ((int) (label.hash() >>> 1) + index + (index >>> 6)) & (CACHED_ROWS - 1);
        Cached cached = cache[place];
        if (cached == null || cached.labelHash != label.hash() || cached.index != index) {
            String call = index == GROUP
                    ? CallNames.GROUP
                    : index == SEND_RECV ? CallNames.SEND_RECV : CallNames.of(operation);
            cached = new Cached(label.hash(), index, rows.get(new Row.Key(label.text(), call)));
            cache[place] = cached;
        }
        return cached.row;
    }
}
