package io.jccl.internal.enqueue;

import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.reduce.Operator;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Remembers the calls that were compiled lately. Any thread may use it. */
public final class CallCache {
    private static final int ENTRIES = 256;

    /** How many places a call may have, so that the calls of one loop do not keep evicting each other. */
    private static final int WAYS = 8;

    private final CallCompiler compiler;

    // Entries are immutable, so a race here costs no more than compiling twice.
    private final @Nullable CompiledCall[] entries = new CompiledCall[ENTRIES];

    public CallCache(CallCompiler compiler) {
        this.compiler = compiler;
    }

    int rank() {
        return compiler.rank();
    }

    int ranks() {
        return compiler.ranks();
    }

    /** {@code executed} is the plan that the user named, if any; the count is then that of one of its chunks. */
    CompiledCall compiled(long signature, long count, boolean inPlace, Operator op, @Nullable ProvedPlan executed) {
        long detail = executed == null ? 0 : executed.fingerprint();
        long key = signature * 31 + count * 2 + (inPlace ? 1 : 0) + detail;
        int first = (int) ((key * 0x9E3779B97F4A7C15L) >>> 32);
        int way = 0;
        for (; way < WAYS; way++) {
            CompiledCall entry = entries[(first + way) & (ENTRIES - 1)];
            if (entry == null) {
                break;
            } else if (entry.signature() == signature
                    && entry.count() == count
                    && entry.inPlace() == inPlace
                    && entry.detail() == detail) {
                return entry;
            }
        }
        CompiledCall compiled = compiler.compile(signature, count, inPlace, op, executed);
        entries[(first + (way < WAYS ? way : ThreadLocalRandom.current().nextInt(WAYS))) & (ENTRIES - 1)] = compiled;
        return compiled;
    }
}
