package io.jccl.internal.enqueue;

import io.jccl.api.Blocks;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.reduce.Operator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls that do not wait. Each becomes a recipe, from which its operation can be made once or many times. */
abstract class Deferred<R> extends Enqueue<R> {
    Deferred(Engine engine, CallCache cache, boolean callerWaits) {
        super(engine, cache, CallOrigin.PLAIN, callerWaits);
    }

    abstract R accept(Supplier<Operation<?>> recipe);

    @Override
    final R accept(
            CompiledCall compiled,
            Operator op,
            @Nullable Span input,
            @Nullable Blocks inputBlocks,
            @Nullable Span output,
            @Nullable Blocks outputBlocks) {
        return accept(() -> arm(new Call(compiled), compiled, op, input, inputBlocks, output, outputBlocks));
    }

    @Override
    final R acceptSend(Span data, int peer, int tag, SendMode mode) {
        return accept(() -> arm(new Send(), data, peer, tag, mode));
    }

    @Override
    final R acceptReceive(Span data, int peer, int tag) {
        return accept(() -> arm(new Receive(), data, peer, tag));
    }
}
