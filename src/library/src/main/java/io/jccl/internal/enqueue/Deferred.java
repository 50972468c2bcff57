package io.jccl.internal.enqueue;

import io.jccl.api.Blocks;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.reduce.Operator;
import org.jspecify.annotations.Nullable;

/** Calls that do not wait. Each becomes an operation of its own, which is bound to its memory but not yet started. */
abstract class Deferred<R> extends Enqueue<R> {
    private final boolean repeats;

    /** With {@code repeats}, its operations are started more than once. */
    Deferred(Engine engine, CallCache cache, CallOrigin origin, Label label, boolean callerWaits, boolean repeats) {
        super(engine, cache, origin, label, callerWaits);
        this.repeats = repeats;
    }

    abstract R accept(Operation<?> operation);

    /** Logs a collective at debug level, each time it starts. */
    final void log(Operation<?> operation) {
        if (Log.isDebugEnabled() && operation instanceof Call call) {
            log(call);
        }
    }

    @Override
    R accept(
            CompiledCall compiled,
            Operator op,
            long count,
            Region input,
            @Nullable Blocks inputBlocks,
            Region output,
            @Nullable Blocks outputBlocks) {
        return accept(bind(new Call(compiled, repeats), compiled, op, count, input, inputBlocks, output, outputBlocks));
    }

    @Override
    final R acceptSend(Span data, int peer, int tag, SendMode mode) {
        return acceptMessage(new Send().bind(memoryOf(data), data.type(), peer, tag, mode));
    }

    @Override
    final R acceptReceive(Span data, int peer, int tag) {
        return acceptMessage(new Receive().bind(memoryOf(data), data.type(), peer, tag, null));
    }

    private R acceptMessage(Message message) {
        message.repeats = repeats;
        return accept(labelled(message));
    }
}
