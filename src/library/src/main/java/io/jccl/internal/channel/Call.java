package io.jccl.internal.channel;

import io.jccl.api.Blocks;
import io.jccl.internal.connection.Header;
import io.jccl.internal.memory.Checksum;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Area;
import io.jccl.internal.schedule.Collective;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One collective on one rank: a compiled call, bound to its count and its memory. */
public final class Call extends Operation<Call> {
    static final int NOT_SHORT = -1;

    CompiledCall compiled;
    Operator operator = Operator.SUM;

    /** The elements in the vector, in each block, or in the longest block; 0 if only pairs know. */
    long count;

    /** The elements that the windows must cover. */
    long extentCount;

    /** Whatever else the ranks must agree on, hashed. */
    long detail;

    Region input = Region.NONE;
    Region output = Region.NONE;

    /** Where each rank's block lies, if they differ. */
    @Nullable
    Blocks inputBlocks;

    @Nullable
    Blocks outputBlocks;

    /** Only a halo has them. */
    public @Nullable Faces faces;

    /** Its sequence number among its communicator's collectives; and the stamp, which adds a digest of all calls before it. */
    long sequence;

    long stamp;

    /** The length of each chunk, if the call is one window of messages that fit behind their headers. */
    int shortChunkBytes = NOT_SHORT;

    /** How many channels have a window of it. */
    int channels;

    /** Under {@code strict}, the checksum of its input at the start, to find out whether the program changes that meanwhile. */
    @Nullable
    Checksum inputChecksum;

    public Call(CompiledCall compiled, boolean repeats) {
        this.compiled = compiled;
        this.repeats = repeats;
    }

    /** An operand that this rank does not have is {@link Region#NONE}. */
    public void bind(CompiledCall chosen, Operator op, long elements, Region in, Region out) {
        compiled = chosen;
        operator = op;
        count = elements;
        extentCount = chosen.planChunkCount == CompiledCall.NOT_A_PLAN ? elements : chosen.planChunkCount;
        detail = chosen.planDigest + label.hash();
        input = in;
        output = out;
    }

    /** Completes the binding of a {@code V} form. */
    public void bindBlocks(@Nullable Blocks in, @Nullable Blocks out) {
        inputBlocks = in;
        outputBlocks = out;
        Blocks shared = sharedBlocks();
        if (shared != null) {
            detail += digest(shared);
        } else {
            extentCount =
                    Math.max(in == null ? countOf(input) : longest(in), out == null ? countOf(output) : longest(out));
        }
    }

    public CompiledCall compiled() {
        return compiled;
    }

    @Override
    public String describe(int ranks) {
        return Signature.describe(compiled.signature, count, ranks) + Label.suffix(label.text());
    }

    /** The blocks of a {@code V} form whose counts all ranks know, and must agree on. */
    public @Nullable Blocks sharedBlocks() {
        return compiled.paired ? null : inputBlocks != null ? inputBlocks : outputBlocks;
    }

    @Override
    public boolean isMemoryAlive() {
        return input.isAlive() && output.isAlive();
    }

    @Override
    public long payloadBytes() {
        return Math.max(input.bytes(), output.bytes());
    }

    @Override
    public Region source() {
        return input;
    }

    @Override
    public Region target(int rank) {
        long signature = compiled.signature;
        boolean onlySends = Signature.collective(signature) == Collective.BROADCAST
                && Signature.root(signature) == rank
                && Signature.origin(signature) != CallOrigin.EXECUTE;
        return onlySends ? Region.NONE : written();
    }

    @Override
    public List<Region> touchedParts(Region operand, boolean isTarget) {
        Blocks blocks = isTarget && !writesInput() ? outputBlocks : inputBlocks;
        if (blocks == null) {
            return List.of(operand);
        }
        int elementBytes = compiled.type.byteSize();
        return IntStream.range(0, blocks.ranks())
                .filter(rank -> blocks.count(rank) > 0)
                .mapToObj(rank -> operand.slice(blocks.offset(rank) * elementBytes, blocks.count(rank) * elementBytes))
                .toList();
    }

    public static long longest(Blocks blocks) {
        long longest = 0;
        for (int rank = 0; rank < blocks.ranks(); rank++) {
            longest = Math.max(longest, blocks.count(rank));
        }
        return longest;
    }

    /** All that it may write. */
    Region written() {
        return writesInput() ? input : output;
    }

    /** In place, a reduce-scatter may write anywhere in its input. */
    private boolean writesInput() {
        return compiled.inPlace && input.bytes() > output.bytes();
    }

    /** Whether running the two side by side could give other results than running them in turn. */
    @SuppressWarnings("ReferenceEquality")
    boolean conflictsWith(Call other) {
        Region own = written();
        Region theirs = other.written();
        return own.overlaps(theirs)
                || (other.input != theirs && own.overlaps(other.input))
                || (input != own && input.overlaps(theirs));
    }

    long countOf(Region operand) {
        return operand.bytes() >> Integer.numberOfTrailingZeros(compiled.type.byteSize());
    }

    /** The count that a peer of a {@code V} form must agree on. */
    long countOfBlock(Area area, int index) {
        Blocks blocks = area == Area.INPUT ? inputBlocks : outputBlocks;
        return blocks == null ? countOf(area == Area.INPUT ? input : output) : blocks.count(index);
    }

    /** The header of a block about which only its two ranks know. */
    void writePairHeader(Header header, Area area, int index) {
        header.set(
                stamp,
                compiled.signature,
                countOfBlock(area, index),
                faces == null ? detail : detail + faces.hash(area, index));
    }

    @Override
    public void unbind() {
        if (!repeats) {
            input = Region.NONE;
            output = Region.NONE;
            inputBlocks = null;
            outputBlocks = null;
        }
    }

    private static long digest(Blocks blocks) {
        long hash = 0;
        for (int rank = 0; rank < blocks.ranks(); rank++) {
            hash = CallLog.mix(hash + blocks.count(rank) + 1);
        }
        return hash;
    }
}
