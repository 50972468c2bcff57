package io.jccl.internal.channel;

import io.jccl.api.DataType;
import io.jccl.internal.connection.ProtocolThresholds;

/**
 * All that was decided about a call before its memory is known. It is the same on every rank, but for the program.
 *
 * @param count the elements in the vector, in each block, or in the longest block; 0 if only pairs know
 * @param detail the fingerprint of the plan that the user named; otherwise 0
 * @param extentCount what the windows cover: the count, or the length of one of a plan's chunks
 * @param windowCount the elements of the vector, or of each block, that one pass of the program covers
 * @param widens whether halves are widened to floats for the program to work on
 * @param divisor what the finished sum is divided by; 1 for anything but an average
 * @param writesOutput whether this rank gets a result of a reduction
 */
public record CompiledCall(
        long signature,
        long count,
        long detail,
        boolean inPlace,
        String algorithm,
        Program program,
        int channels,
        long extentCount,
        long chunkCount,
        long windowCount,
        ProtocolThresholds thresholds,
        ProtocolThresholds thresholdsIfOverwritten,
        boolean hasBlocks,
        boolean paired,
        DataType type,
        boolean widens,
        int divisor,
        boolean writesOutput) {
    /** The type of the elements that the program moves. */
    DataType workingType() {
        return widens ? DataType.FLOAT32 : type;
    }

    /** The choice, for logs. */
    public String choice() {
        return algorithm + ", " + channels + (channels == 1 ? " channel" : " channels") + ", chunks of "
                + chunkCount * workingType().byteSize() + " bytes";
    }
}
