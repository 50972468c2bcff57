package io.jccl.internal.channel;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.trace.Tracer;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Times one channel from outside: its part in each call, and each wait that is long enough to show a straggler. */
final class ChannelTrace {
    private static final long SHORTEST_WAIT_NANOS = 10_000;

    private final Tracer.Rows rows;
    private final int lane;
    private @Nullable CompiledCall compiled;
    private long startNanos;
    private long waitStartNanos;
    private int awaitedPeer = -1;

    ChannelTrace(Tracer.Rows rows, int lane) {
        this.rows = rows;
        this.lane = lane;
    }

    void begin(CompiledCall next) {
        compiled = next;
        startNanos = System.nanoTime();
    }

    Progress progress(Channel channel) {
        long nowNanos = System.nanoTime();
        Progress progress = channel.progress(0);
        if (progress != Progress.IDLE && awaitedPeer >= 0 && nowNanos - waitStartNanos > SHORTEST_WAIT_NANOS) {
            rows.waited(lane, waitStartNanos, nowNanos, awaitedPeer);
        }
        if (progress == Progress.MOVED || awaitedPeer < 0 || progress == Progress.DONE) {
            BitSet peers = new BitSet();
            channel.addAwaitedPeers(peers);
            awaitedPeer = peers.nextSetBit(0);
            waitStartNanos = System.nanoTime();
        }
        if (progress == Progress.DONE && compiled != null) {
            rows.span(lane, startNanos, compiled.algorithm(), Map::of);
            compiled = null;
        }
        return progress;
    }

    /** Records a whole call, with what was chosen for it. */
    static void record(Tracer.Rows rows, long startNanos, Call call, long number, int ranks) {
        CompiledCall compiled = call.compiled();
        long signature = compiled.signature();
        long count = compiled.count();
        long bytes =
                Math.max(call.input.count, call.output.count) * compiled.type().byteSize();
        String algorithm = compiled.algorithm();
        int channels = compiled.channels();
        String name = Signature.origin(signature) == CallOrigin.EXECUTE
                ? "execute"
                : Signature.collective(signature).method();
        rows.span(
                Tracer.CALLS_ROW,
                startNanos,
                name,
                () -> Map.of(
                        "number",
                        number,
                        "call",
                        Signature.describe(signature, count, ranks),
                        "algorithm",
                        algorithm,
                        "channels",
                        channels,
                        "bytes",
                        bytes));
    }
}
