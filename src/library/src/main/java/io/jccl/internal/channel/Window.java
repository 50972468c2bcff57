package io.jccl.internal.channel;

import io.jccl.api.Blocks;
import io.jccl.api.JcclException;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.schedule.Area;
import org.jspecify.annotations.Nullable;

/**
 * The bounded part of a call that a channel is working on, and where its chunks lie.
 *
 * <p>A window of a vector is a stretch of it, cut into chunks. Where there are blocks it is the same stretch of each
 * block. Bytes here are those of the type that the program moves.
 */
final class Window {
    private static final int KEPT_STAGING_BYTES = 16 << 10;

    /** Where it starts, in the vector or in each block. */
    long startBytes;

    private int elementBytes;
    private long windowBytes;
    private long chunkBytes;

    /** From the start of one of the user's chunks to that of the next. */
    private long pitchBytes;

    /** Whether chunks differ in length: at the end of a vector, or in a {@code V} form. */
    private boolean ragged;

    private boolean varies;
    private @Nullable Staging staging;
    private long scratchAddress;
    private long scratchChunkBytes;

    void open(Call call, long firstElement) {
        CompiledCall compiled = call.compiled;
        Program program = compiled.program;
        long count = Math.min(compiled.windowCount, call.extentCount - firstElement);
        elementBytes = compiled.elementBytes;
        varies = compiled.varies;
        startBytes = firstElement * elementBytes;
        windowBytes = count * elementBytes;
        if (compiled.hasBlocks || program.inputChunks == 1) {
            chunkBytes = windowBytes;
            pitchBytes = call.extentCount * elementBytes;
            ragged = varies;
        } else {
            int recordLength = call.operator.recordLength();
            chunkBytes = Math.ceilDiv(count, (long) program.inputChunks * recordLength) * recordLength * elementBytes;
            pitchBytes = chunkBytes;
            ragged = true;
        }
        if (program.stagedChunks > 0) {
            scratchChunkBytes = compiled.cellBytes > 0 ? compiled.cellBytes : chunkBytes;
            scratchAddress = scratch(program.stagedChunks * scratchChunkBytes);
        }
    }

    /** The address of so much scratch. It stays the same, with its contents, until more is asked for. */
    long scratch(long bytes) {
        staging = Staging.atLeast(staging, bytes);
        return staging.address();
    }

    static Region region(Call call, Area area) {
        return area == Area.INPUT ? call.input : area == Area.OUTPUT ? call.output : Region.ADDRESSES;
    }

    /** Where a chunk lies in its {@link #region}. */
    long offsetBytes(Call call, Area area, int chunk) {
        if (area != Area.INPUT && area != Area.OUTPUT) {
            return scratchAddress + chunk * scratchChunkBytes;
        }
        return startBytes + (varies ? blockOffsetBytes(call, area, chunk) : chunk * pitchBytes);
    }

    /** The same for the element that lies {@code at} so many bytes into a message. */
    long offsetBytes(Call call, Area area, int chunk, int at) {
        return offsetBytes(call, area, chunk) + (area == Area.WIDE_SCRATCH ? 2L * at : at);
    }

    /** The length of what an instruction moves. */
    int bytes(Call call, Instruction instruction) {
        return bytes(call, instruction.extentArea, instruction.extentChunk, instruction.width);
    }

    int bytes(Call call, Area area, int chunk, int width) {
        long whole = width * chunkBytes;
        if (!ragged || area == Area.SCRATCH) {
            return messageBytes(whole);
        }
        long left =
                varies ? call.countOfBlock(area, chunk) * elementBytes - startBytes : windowBytes - chunk * chunkBytes;
        return messageBytes(Math.max(0, Math.min(whole, left)));
    }

    /** Chunks are bounded, but never shorter than a user's record, so a message with a huge record for each of many ranks can overflow. */
    private static int messageBytes(long bytes) {
        if (bytes > Integer.MAX_VALUE) {
            throw new JcclException("one step would move " + bytes
                    + " bytes, and the limit is 2 GiB; use shorter records, or another algorithm");
        }
        return (int) bytes;
    }

    /** Gives back staging that is too large to hold between calls. */
    void rest() {
        if (staging != null && staging.bytes() > KEPT_STAGING_BYTES) {
            release();
        }
    }

    void release() {
        Staging.giveBack(staging);
        staging = null;
    }

    /** Hands over the staging of a failed call, which MPI may still read or write. */
    void abandon(Leftovers leftovers) {
        leftovers.keep(staging);
        staging = null;
    }

    private long blockOffsetBytes(Call call, Area area, int chunk) {
        Blocks blocks = area == Area.INPUT ? call.inputBlocks : call.outputBlocks;
        return blocks == null ? 0 : blocks.offset(chunk) * elementBytes;
    }
}
