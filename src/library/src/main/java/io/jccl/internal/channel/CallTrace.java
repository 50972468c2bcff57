package io.jccl.internal.channel;

import io.jccl.internal.trace.Tracer;
import java.util.Map;

/** Records whole calls, with what was chosen for them. Where calls overlap, each is shown from the end of the one before. */
final class CallTrace {
    private final Tracer.Rows rows;
    private final int ranks;
    private long startNanos;

    CallTrace(Tracer.Rows rows, int ranks) {
        this.rows = rows;
        this.ranks = ranks;
    }

    void begin() {
        startNanos = System.nanoTime();
    }

    void finished(Call call, long number) {
        long signature = call.compiled.signature;
        long count = call.count;
        String label = call.label.text();
        long bytes = call.payloadBytes();
        String algorithm = call.compiled.algorithm;
        int channels = call.channels;
        String name = Signature.origin(signature) == CallOrigin.EXECUTE
                ? "execute"
                : Signature.collective(signature).method();
        rows.span(
                Tracer.CALLS_ROW,
                startNanos,
                label.isEmpty() ? name : name + " " + label,
                () -> Map.of(
                        "number", number,
                        "call", Signature.describe(signature, count, ranks),
                        "algorithm", algorithm,
                        "channels", channels,
                        "bytes", bytes));
        begin();
    }
}
