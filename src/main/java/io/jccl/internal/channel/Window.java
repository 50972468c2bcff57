package io.jccl.internal.channel;

import io.jccl.api.Blocks;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.reduce.Halves;
import io.jccl.internal.reduce.Reducer;
import io.jccl.internal.schedule.Area;
import org.jspecify.annotations.Nullable;

/**
 * The bounded part of a call that a channel is working on, and where its chunks lie.
 *
 * <p>A window of a vector is a stretch of it, cut into chunks. Where there are blocks it is the same stretch of each
 * block. Halves are widened into staging as a window opens, and rounded once as it closes.
 */
final class Window {
    private static final int KEPT_STAGING_BYTES = 64 << 10;

    /** Where one area's chunks lie. */
    static final class Place {
        Region region = Region.ADDRESSES;
        private long startBytes;
        private long pitchBytes;
        private @Nullable Blocks offsets;

        /** The elements left in chunk 0 and beyond. */
        private long limitCount;

        private @Nullable Blocks counts;
    }

    private final Place input = new Place();
    private final Place output = new Place();
    private final Place scratch = new Place();
    private @Nullable Staging staging;
    private @Nullable Call placedCall;
    private @Nullable CompiledCall placedCompiled;
    private long start;
    private long chunkCount;

    /** How much nearer to the limit each chunk starts than the one before: nothing, if they are in separate blocks. */
    private long advanceCount;

    private int elementBytes;

    @SuppressWarnings("ReferenceEquality")
    void open(Call call, long firstElement) {
        // A loop of short calls reuses its Call, and opens the same window every time.
        if (call != placedCall || call.compiled() != placedCompiled || firstElement != start) {
            place(call, firstElement);
        }
    }

    private void place(Call call, long firstElement) {
        CompiledCall compiled = call.compiled();
        Program program = compiled.program();
        long count = Math.min(compiled.windowCount(), call.extentCount - firstElement);
        start = firstElement;
        elementBytes = compiled.workingType().byteSize();
        chunkCount = compiled.hasBlocks() || program.inputChunks == 1
                ? count
                : evenShare(count, program.inputChunks, call.operator().recordLength());
        advanceCount = compiled.hasBlocks() ? 0 : chunkCount;
        place(input, call.input, compiled, count);
        place(output, call.output, compiled, count);
        boolean staged = program.scratchChunks > 0 || compiled.widens();
        if (staged) {
            stage(call);
        }
        placedCall = call;
        placedCompiled = staged || Signature.varies(compiled.signature()) ? null : compiled;
    }

    /** Turns the window's sums into the user's results. */
    void close(Call call, Reducer reducer) {
        CompiledCall compiled = call.compiled();
        if (!compiled.writesOutput() || (compiled.divisor() == 1 && !compiled.widens())) {
            return;
        }
        int chunks = compiled.program().outputChunks;
        int width = compiled.hasBlocks() ? 1 : chunks;
        for (int chunk = 0; chunk < chunks; chunk += width) {
            long offsetBytes = offsetBytes(output, chunk);
            long bytes = bytes(output, chunk, width);
            if (compiled.divisor() > 1) {
                reducer.divide(output.region, offsetBytes, bytes, compiled.divisor());
            }
            if (compiled.widens()) {
                long element = start + chunk * compiled.extentCount();
                Halves.narrow(
                        compiled.type(), offsetBytes, call.output.region, element * Short.BYTES, bytes / Float.BYTES);
            }
        }
    }

    Region region(Area area) {
        return placeOf(area).region;
    }

    long offsetBytes(Area area, int chunk) {
        return offsetBytes(placeOf(area), chunk);
    }

    int bytes(Instruction move) {
        return move.extentArea == Area.SCRATCH
                ? Math.toIntExact(move.width * chunkCount * elementBytes)
                : bytes(placeOf(move.extentArea), move.extentChunk, move.width);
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

    /** MPI may yet touch the staging, so it can never be used again. */
    void abandon() {
        Staging.keepForever(staging);
        staging = null;
    }

    private long offsetBytes(Place place, int chunk) {
        return place.startBytes
                + (place.offsets == null ? chunk * place.pitchBytes : place.offsets.offset(chunk) * elementBytes);
    }

    private int bytes(Place place, int chunk, int width) {
        long left = place.counts == null ? place.limitCount - chunk * advanceCount : place.counts.count(chunk) - start;
        return Math.toIntExact(Math.max(0, Math.min(width * chunkCount, left)) * elementBytes);
    }

    private Place placeOf(Area area) {
        return area == Area.INPUT ? input : area == Area.OUTPUT ? output : scratch;
    }

    private void place(Place place, Operand operand, CompiledCall compiled, long count) {
        place.region = operand.region;
        place.startBytes = start * elementBytes;
        place.offsets = operand.blocks;
        place.counts = operand.blocks;
        place.pitchBytes = (compiled.hasBlocks() ? compiled.extentCount() : chunkCount) * elementBytes;
        place.limitCount = compiled.hasBlocks() ? Math.min(count, operand.count - start) : count;
    }

    private void stage(Call call) {
        CompiledCall compiled = call.compiled();
        Program program = compiled.program();
        long chunkBytes = chunkCount * elementBytes;
        int widened = compiled.widens() ? program.inputChunks + program.outputChunks : 0;
        staging = Staging.atLeast(staging, (program.scratchChunks + widened) * chunkBytes);
        moveTo(scratch, staging.address(), chunkBytes);
        if (compiled.widens()) {
            long wideInput = staging.address() + program.scratchChunks * chunkBytes;
            for (int chunk = 0; chunk < program.inputChunks; chunk++) {
                long halfOffsetBytes = offsetBytes(input, chunk) / 2;
                Halves.widen(
                        compiled.type(),
                        input.region,
                        halfOffsetBytes,
                        wideInput + chunk * chunkBytes,
                        bytes(input, chunk, 1) / Float.BYTES);
            }
            moveTo(input, wideInput, chunkBytes);
            moveTo(output, wideInput + program.inputChunks * chunkBytes, chunkBytes);
        }
    }

    private static void moveTo(Place place, long address, long pitchBytes) {
        place.region = Region.ADDRESSES;
        place.startBytes = address;
        place.pitchBytes = pitchBytes;
        place.offsets = null;
    }

    private static long evenShare(long count, int chunks, int recordLength) {
        return Math.ceilDiv(count, (long) chunks * recordLength) * recordLength;
    }
}
