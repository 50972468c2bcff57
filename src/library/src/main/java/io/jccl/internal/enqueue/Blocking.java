package io.jccl.internal.enqueue;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.GroupBody;
import io.jccl.internal.memory.Pin;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Label;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls that wait. They reuse their operations, and so allocate nothing. Only a receive has a result: its status. */
public final class Blocking extends Enqueue<@Nullable Status> {
    /** A reusable collective with its completion, and memory for the value of a scalar allreduce. */
    private final class BlockingCall extends Reusable {

        final Call call;
        final Completion completion;
        final long[] word = new long[1];
        final byte[] flag = new byte[1];
        final Region wordMemory = Region.ofArray(word, MemorySegment.ofArray(word));
        final Region flagMemory = Region.ofArray(flag, MemorySegment.ofArray(flag));

        BlockingCall(CompiledCall compiled) {
            call = new Call(compiled, false);
            call.label = label;
            completion = new BlockingCompletion(call);
            call.start(completion);
        }

        @Override
        protected void runPinned() {
            engine.run(call);
        }
    }

    private @Nullable BlockingCall spare;
    private final BlockingMessages messages;

    public Blocking(Engine engine, CallCache cache, CallOrigin origin, Label label) {
        super(engine, cache, origin, label, true);
        this.messages = new BlockingMessages(engine, label);
    }

    /** An allreduce of one element of eight bytes, or of one, which comes and goes as its bits. */
    public long allReduce(long bits, DataType type, ReduceOp reduceOp) {
        Operator op = Operator.forType(reduceOp, type);
        Arguments.wholeRecords(1, op);
        CompiledCall compiled = compiled(Collective.ALL_REDUCE, false, type, op, 0, 1, true);
        BlockingCall blocking = take(compiled);
        boolean isWord = type.byteSize() == Long.BYTES;
        Region memory = isWord ? blocking.wordMemory : blocking.flagMemory;
        blocking.word[0] = bits;
        blocking.flag[0] = (byte) bits;
        blocking.call.bind(compiled, op, 1, memory, memory);
        run(blocking, memory, memory);
        return isWord ? blocking.word[0] : blocking.flag[0];
    }

    public Status sendRecv(Span send, int to, int sendTag, Span recv, int from, int recvTag) {
        checkSend(send, to, sendTag);
        checkReceive(recv, from, recvTag);
        boolean inPlace = Overlap.isInPlace(recv, 0, send);
        if (inPlace && memoryOf(send).bytes() != memoryOf(recv).bytes()) {
            throw Overlap.partial();
        }
        return messages.sendRecv(send, to, sendTag, recv, from, recvTag, inPlace);
    }

    /** Waits for a message, and returns the probe that found it. */
    public Receive probe(Receive.Purpose purpose, int peer, int tag) {
        checkProbe(peer, tag);
        return messages.probe(labelled(Receive.probe(purpose, peer, tag)));
    }

    public Optional<Receive> tryProbe(Receive.Purpose purpose, int peer, int tag) {
        checkProbe(peer, tag);
        Receive probe = Receive.probe(purpose, peer, tag);
        engine.tryProbe(probe);
        return probe.completion().matched() == null ? Optional.empty() : Optional.of(probe);
    }

    /** Receives the message that {@code probe} claimed. */
    public Status recvClaimed(Span data, Receive probe) {
        checkReceive(data, probe.peer(), 0);
        return messages.recv(data, probe.peer(), 0, probe);
    }

    @Override
    @Nullable
    Status accept(
            CompiledCall compiled,
            Operator op,
            long count,
            Region input,
            @Nullable Blocks inputBlocks,
            Region output,
            @Nullable Blocks outputBlocks) {
        BlockingCall blocking = take(compiled);
        Region source = compiled.hasKernel() ? Pin.reachToReduce(input, output) : Pin.reach(input);
        Region target = compiled.hasKernel() ? Pin.reachToReduce(output, input) : Pin.reach(output);
        bind(blocking.call, compiled, op, count, source, inputBlocks, target, outputBlocks);
        run(blocking, source, target);
        return null;
    }

    @Override
    @Nullable
    Status acceptSend(Span data, int peer, int tag, SendMode mode) {
        messages.send(data, peer, tag, mode);
        return null;
    }

    @Override
    Status acceptReceive(Span data, int peer, int tag) {
        return messages.recv(data, peer, tag, null);
    }

    private BlockingCall take(CompiledCall compiled) {
        GroupBody.checkMayWait();
        BlockingCall blocking = spare;
        if (blocking == null || !blocking.tryTake()) {
            blocking = new BlockingCall(compiled);
            spare = blocking;
        }
        return blocking;
    }

    private void run(BlockingCall blocking, Region source, Region target) {
        log(blocking.call);
        blocking.completion.reuse();
        try {
            blocking.runKeepingOpen(source, target);
            blocking.completion.throwIfFailed();
        } catch (Throwable thrown) {
            // It still refers to the program's memory.
            spare = null;
            throw thrown;
        }
        blocking.giveBack();
    }
}
