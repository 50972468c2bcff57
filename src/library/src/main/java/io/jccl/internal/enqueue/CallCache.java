package io.jccl.internal.enqueue;

import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.tuning.SizeClass;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the calls that were compiled lately. Any thread may use it, and so may all of a rank's communicators that
 * have the same ranks.
 */
public final class CallCache {
    private static final int ENTRIES = 512;

    /** How many places a call may have, so that the calls of one loop do not keep evicting each other. */
    private static final int WAYS = 8;

    private final CallCompiler compiler;

    // Entries are immutable, so a race here costs no more than compiling twice.
    private final @Nullable CompiledCall[] entries = new CompiledCall[ENTRIES];

    public CallCache(CallCompiler compiler) {
        this.compiler = compiler;
    }

    /** The key of an entry that serves the count's whole size class. Any other entry's is its one count. */
    static long classKey(long count) {
        return ~SizeClass.roundUp(count);
    }

    public CallCompiler compiler() {
        return compiler;
    }

    int rank() {
        return compiler.rank();
    }

    int ranks() {
        return compiler.ranks();
    }

    CompiledCall compiled(long signature, long count, boolean inPlace, Operator op) {
        CompiledCall compiled = find(signature, classKey(count), inPlace, 0);
        return compiled != null ? compiled : compiledForCount(signature, count, inPlace, op, null);
    }

    /** {@code executed} is the plan that the user named, if any; the count is then that of one of its chunks. */
    CompiledCall compiledForCount(
            long signature, long count, boolean inPlace, Operator op, @Nullable ProvedPlan executed) {
        CompiledCall compiled = find(signature, count, inPlace, executed == null ? 0 : executed.fingerprint());
        if (compiled == null) {
            compiled = compiler.compile(signature, count, inPlace, op, executed);
            int first = firstPlace(signature, compiled.countKey, inPlace, compiled.planDigest);
            int way = 0;
            while (way < WAYS && entries[(first + way) & (ENTRIES - 1)] != null) {
                way++;
            }
            entries[(first + (way < WAYS ? way : ThreadLocalRandom.current().nextInt(WAYS))) & (ENTRIES - 1)] =
                    compiled;
        }
        return compiled;
    }

    private @Nullable CompiledCall find(long signature, long countKey, boolean inPlace, long planDigest) {
        int first = firstPlace(signature, countKey, inPlace, planDigest);
        for (int way = 0; way < WAYS; way++) {
            CompiledCall entry = entries[(first + way) & (ENTRIES - 1)];
            if (entry == null
                    || (entry.signature == signature
                            && entry.countKey == countKey
                            && entry.inPlace == inPlace
                            && entry.planDigest == planDigest)) {
                return entry;
            }
        }
        return null;
    }

    private static int firstPlace(long signature, long countKey, boolean inPlace, long planDigest) {
        return (int) (((signature * 31 + countKey * 2 + (inPlace ? 1 : 0) + planDigest) * 0x9E3779B97F4A7C15L)
                >>> Long.numberOfLeadingZeros(ENTRIES - 1));
    }
}
