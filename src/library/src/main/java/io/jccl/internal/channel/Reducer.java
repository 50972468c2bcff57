package io.jccl.internal.channel;

import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Pin;
import io.jccl.internal.memory.Region;
import io.jccl.internal.reduce.Halves;
import io.jccl.internal.reduce.IntegerMeans;
import io.jccl.internal.reduce.Kernel;
import io.jccl.internal.reduce.RecordReducer;
import io.jccl.internal.reduce.Tiles;
import io.jccl.internal.reduce.Types;
import io.jccl.internal.reduce.Words;
import io.jccl.internal.schedule.Area;

/** The arithmetic of one channel's instructions, and of its windows as they open and close. */
final class Reducer {
    private final Tiles tiles = new Tiles();
    private final RecordReducer records = new RecordReducer();

    /** Combines the {@code bytes} that lie {@code at} so many into the step's chunks. A received piece is at {@code incoming}. */
    void combine(Window window, Call call, Instruction step, long incoming, int at, int bytes) {
        long leftAt =
                step.leftArea == Area.INCOMING ? incoming : window.offsetBytes(call, step.leftArea, step.leftChunk, at);
        long rightAt = step.rightArea == Area.INCOMING
                ? incoming
                : window.offsetBytes(call, step.rightArea, step.rightChunk, at);
        combine(call, step, leftAt, rightAt, window.offsetBytes(call, step.targetArea, step.targetChunk, at), bytes);
    }

    /** The same, given where each operand lies in its {@link Window#region}. */
    void combine(Call call, Instruction step, long leftAt, long rightAt, long targetAt, int bytes) {
        Region left = Window.region(call, step.leftArea);
        Region right = Window.region(call, step.rightArea);
        Region target = Window.region(call, step.targetArea);
        Kernel kernel = call.compiled.kernel;
        if (kernel == null && Pin.isNothingConfined()) {
            records.combine(call.operator, left, leftAt, right, rightAt, target, targetAt, bytes);
        } else if (kernel == null) {
            Pin.runUsersOp(() -> records.combine(call.operator, left, leftAt, right, rightAt, target, targetAt, bytes));
        } else if (step.wideOperands == 0) {
            kernel.combine(tiles, left, leftAt, right, rightAt, target, targetAt, bytes, divisorOf(call, step));
        } else {
            kernel.accumulate(
                    tiles,
                    step.wideOperands,
                    left,
                    leftAt,
                    right,
                    rightAt,
                    target,
                    targetAt,
                    bytes,
                    divisorOf(call, step));
        }
    }

    /** Whether {@link #combineWord} serves for a step of eight bytes. */
    static boolean takesWords(Call call, Instruction step) {
        return call.compiled.kernel != null && step.wideOperands == 0;
    }

    /** The built-in operations commute bit for bit, so it does not matter on which side the incoming word is. */
    static long combineWord(Call call, Instruction step, long own, long incoming) {
        return Words.combine(call.compiled.workingType, call.operator.kind(), own, incoming, divisorOf(call, step));
    }

    /** Stages a window's input in the wider form in which it is summed. */
    void widen(Window window, Call call) {
        CompiledCall compiled = call.compiled;
        Program program = compiled.program;
        for (int chunk = 0; chunk < program.inputChunks; chunk++) {
            long inputAt = narrowOffsetBytes(window, call, Area.INPUT, chunk);
            long sumsAt = window.offsetBytes(call, Area.SCRATCH, program.scratchChunks + chunk);
            int count = window.bytes(call, Area.INPUT, chunk, 1) / compiled.elementBytes;
            if (Types.isHalf(compiled.type)) {
                Halves.convert(
                        tiles, compiled.type, call.input, inputAt, DataType.FLOAT32, Region.ADDRESSES, sumsAt, count);
            } else {
                IntegerMeans.widen(tiles, compiled.type, call.input, inputAt, sumsAt, count);
            }
        }
    }

    /** Turns a window's sums into the user's results, where its instructions have not. */
    void finishSums(Window window, Call call) {
        CompiledCall compiled = call.compiled;
        Program program = compiled.program;
        int width = compiled.hasBlocks ? 1 : program.outputChunks;
        Area area = compiled.widens ? Area.SCRATCH : Area.OUTPUT;
        int firstChunk = compiled.widens ? program.scratchChunks + program.inputChunks : 0;
        for (int chunk = 0; chunk < program.outputChunks; chunk += width) {
            long sumsAt = window.offsetBytes(call, area, firstChunk + chunk);
            int bytes = window.bytes(call, Area.OUTPUT, chunk, width);
            if (compiled.windowDivisor > 1 && Types.isFloating(compiled.type)) {
                requireNonNull(compiled.kernel)
                        .divide(tiles, Window.region(call, area), sumsAt, bytes, compiled.windowDivisor);
            }
            if (compiled.widens) {
                narrow(
                        call,
                        sumsAt,
                        narrowOffsetBytes(window, call, Area.OUTPUT, chunk),
                        bytes / compiled.elementBytes);
            }
        }
    }

    void close() {
        records.close();
    }

    private void narrow(Call call, long sumsAt, long outputAt, int count) {
        DataType type = call.compiled.type;
        if (Types.isHalf(type)) {
            Halves.convert(tiles, DataType.FLOAT32, Region.ADDRESSES, sumsAt, type, call.output, outputAt, count);
        } else {
            IntegerMeans.finish(tiles, type, sumsAt, call.output, outputAt, count, call.compiled.windowDivisor);
        }
    }

    /** Where a chunk lies in the user's memory. The window counts in widened elements. */
    private static long narrowOffsetBytes(Window window, Call call, Area area, int chunk) {
        return window.offsetBytes(call, area, chunk) / call.compiled.elementBytes * call.compiled.type.byteSize();
    }

    private static int divisorOf(Call call, Instruction step) {
        return step.makesResult ? call.compiled.stepDivisor : 1;
    }
}
