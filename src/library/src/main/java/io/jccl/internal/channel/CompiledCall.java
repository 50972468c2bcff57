package io.jccl.internal.channel;

import io.jccl.api.DataType;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.reduce.Kernel;
import io.jccl.internal.reduce.Types;
import org.jspecify.annotations.Nullable;

/**
 * All that is decided about a call before its memory and its exact count are known. It serves every count of a size
 * class, and is the same on every rank, but for the program.
 */
public final class CompiledCall {
    public static final long NOT_A_PLAN = -1;

    /**
     * The calls that it serves.
     *
     * @param countKey their counts, as the cache names them
     * @param planDigest that of the plan that the user named; otherwise 0
     */
    public record Key(long signature, long countKey, boolean inPlace, long planDigest) {}

    /**
     * How a call is cut into windows.
     *
     * @param chunkCount the most elements in a chunk
     * @param planChunkCount the elements in one of a plan's chunks, or {@link #NOT_A_PLAN}
     * @param shortBlockBytes the longest block that goes in one of the program's {@link Cells}; 0 if it has none
     */
    public record Cut(int channels, long chunkCount, long planChunkCount, int shortBlockBytes) {}

    /**
     * How it reduces.
     *
     * @param kernel null unless it reduces by a built-in operation
     * @param stepDivisor what an average is divided by in the steps that make its results; otherwise 1
     * @param windowDivisor the same, where that is left to a pass over each window
     * @param getsResult whether this rank has any result
     */
    public record Arithmetic(@Nullable Kernel kernel, int stepDivisor, int windowDivisor, boolean getsResult) {}

    // All is flat, so that a call follows no pointers.
    public final long signature;
    public final long countKey;
    public final boolean inPlace;
    public final long planDigest;
    public final String algorithm;
    final Program program;
    final Instruction[] instructions;
    final int channels;
    final long planChunkCount;
    final int cellBytes;
    final int stagedChunks;

    /** The chunks in its longest message. */
    private final int widestChunks;

    /** Whether all chunks are of one length and its steps only move them or combine them by a kernel. */
    private final boolean isPlain;

    /** The elements of the vector, or of each block, that one pass of the program covers. */
    final long windowCount;

    /** Whether chunk k is a piece of block k. Otherwise the chunks are consecutive pieces of a vector. */
    final boolean hasBlocks;

    /** Whether it is a {@code V} form, and whether only the two ranks of a pair know their count. */
    final boolean varies;

    final boolean paired;
    final DataType type;

    /** The type that the program computes in, and the bytes that it moves for each of the user's elements. */
    final DataType workingType;

    final int elementBytes;
    final boolean widens;
    final @Nullable Kernel kernel;
    final int stepDivisor;
    final int windowDivisor;

    /** Whether each window ends with a pass to divide or to round. */
    final boolean finishesSums;

    private final ProtocolThresholds[] thresholdsBySource;

    private final long chunkCount;

    public CompiledCall(
            Key key, String algorithm, Program program, Cut cut, Arithmetic arithmetic, ProtocolThresholds thresholds) {
        this.signature = key.signature();
        this.countKey = key.countKey();
        this.inPlace = key.inPlace();
        this.planDigest = key.planDigest();
        this.algorithm = algorithm;
        this.program = program;
        this.instructions = program.instructions;
        this.channels = cut.channels();
        this.chunkCount = cut.chunkCount();
        this.planChunkCount = cut.planChunkCount();
        this.cellBytes = cut.shortBlockBytes() == 0 ? 0 : Cells.COUNT_BYTES + cut.shortBlockBytes();
        // A plan's chunks are fixed stretches of its buffers, so its windows are cut as those of blocks are.
        this.hasBlocks = Signature.collective(signature).hasBlocks() || planChunkCount != NOT_A_PLAN;
        this.windowCount = hasBlocks ? chunkCount : chunkCount * program.inputChunks;
        this.varies = Signature.varies(signature);
        this.paired = Signature.isPaired(signature);
        this.type = Signature.type(signature);
        this.widens = program.precision == Precision.WIDENED;
        this.workingType = widens ? Types.wideType(type) : type;
        this.elementBytes = widens ? Types.wideBytes(type) : type.byteSize();
        this.kernel = arithmetic.kernel();
        this.stepDivisor = arithmetic.stepDivisor();
        this.windowDivisor = arithmetic.windowDivisor();
        this.finishesSums = arithmetic.getsResult() && (widens || windowDivisor > 1);

        this.stagedChunks = program.stagedChunks;
        int widest = 1;
        boolean plain = instructions.length > 0
                && program.precision == Precision.PLAIN
                && !varies
                && !finishesSums
                && (hasBlocks || program.inputChunks == 1);
        for (Instruction step : instructions) {
            widest = step.connectionBit == 0 ? widest : Math.max(widest, step.width);
            plain &= (step.connectionBit == 0 || step.sends || step.receives) && (!step.reduces || kernel != null);
        }
        this.widestChunks = widest;
        this.isPlain = plain;
        this.thresholdsBySource = new ProtocolThresholds[ProtocolThresholds.Source.values().length];
        for (ProtocolThresholds.Source source : ProtocolThresholds.Source.values()) {
            // Finishing the sums writes where the program's steps do not say.
            boolean touchedLater = finishesSums && source == ProtocolThresholds.Source.UNTOUCHED;
            thresholdsBySource[source.ordinal()] = touchedLater ? thresholds : thresholds.forSource(source);
        }
    }

    /** Whether it reduces by a built-in operation. */
    public boolean hasKernel() {
        return kernel != null;
    }

    /** The choice, for logs. */
    public String choice() {
        return algorithm + ", " + channels + (channels == 1 ? " channel" : " channels") + ", chunks of "
                + chunkCount * elementBytes + " bytes";
    }

    /** What {@link Call#shortChunkBytes} is for this count, where a header may be followed by {@code inlineBytes}. */
    int shortChunkBytes(long count, int inlineBytes) {
        return isPlain && count <= windowCount && count * elementBytes * widestChunks <= inlineBytes
                ? (int) count * elementBytes
                : Call.NOT_SHORT;
    }

    ProtocolThresholds thresholds(ProtocolThresholds.Source source) {
        return thresholdsBySource[source.ordinal()];
    }
}
