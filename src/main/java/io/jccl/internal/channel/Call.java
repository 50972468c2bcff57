package io.jccl.internal.channel;

import io.jccl.api.Blocks;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.reduce.Operator;
import org.jspecify.annotations.Nullable;

/** One collective on one rank: a launch, bound to memory. */
public final class Call extends Operation<Call> {
    public final Operand input = new Operand();
    public final Operand output = new Operand();

    private CompiledCall compiled;
    private Operator operator = Operator.SUM;
    private long detail;

    /** Its place in the order of its communicator's collectives, and a digest of those before it. */
    long stamp;

    /** The elements that the windows must cover. */
    long extentCount;

    public Call(CompiledCall compiled) {
        this.compiled = compiled;
    }

    /** Makes it ready to submit, once its operands are bound. */
    public void arm(CompiledCall chosen, Operator op) {
        rearm();
        compiled = chosen;
        operator = op;
        extentCount = chosen.paired() ? Math.max(input.longestBlock(), output.longestBlock()) : chosen.extentCount();
        Blocks shared = sharedBlocks();
        detail = shared == null ? chosen.detail() : fingerprint(shared);
    }

    /** Lets go of the user's memory. */
    void unbind() {
        input.unbind();
        output.unbind();
    }

    public CompiledCall compiled() {
        return compiled;
    }

    /** The blocks of a {@code V} form whose counts all ranks know, and must agree on. */
    public @Nullable Blocks sharedBlocks() {
        return compiled.paired() ? null : input.blocks != null ? input.blocks : output.blocks;
    }

    @Override
    public boolean isMemoryAlive() {
        return input.region.isAlive() && output.region.isAlive();
    }

    Operator operator() {
        return operator;
    }

    /** Whatever else the ranks must agree on, hashed. */
    long detail() {
        return detail;
    }

    private static long fingerprint(Blocks blocks) {
        long hash = 0;
        for (int rank = 0; rank < blocks.ranks(); rank++) {
            hash = CallLog.mix(hash + blocks.count(rank) + 1);
        }
        return hash;
    }
}
