package io.jccl.internal.channel;

import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.reduce.Kernel;
import io.jccl.internal.schedule.Area;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Step;

/** A step, flattened so that the executor follows no pointers, and how it depends on the others of its program. */
final class Instruction {
    static final int NONE = -1;

    final boolean sends;
    final boolean receives;
    final boolean reduces;
    final int peer;
    final Area leftArea;
    final int leftChunk;
    final Area rightArea;
    final int rightChunk;
    final Area targetArea;
    final int targetChunk;

    /** Of a step that combines what it receives: the other operand. */
    final Area ownArea;

    final int ownChunk;

    /** The chunks that give the step its length. */
    final Area extentArea;

    final int extentChunk;
    final int width;

    /** One of 64 bits that stands for its connection, or for CollNet. Connections may share a bit, which only causes needless waits. */
    final long connectionBit;

    /** The index of the first instruction of the next round. */
    final int roundEnd;

    /** Whether it must take effect after the earlier ones of its round, having memory in common with one. */
    final boolean inOrder;

    /** Whether it is a send of what its round overwrites, or a step that overwrites it. */
    final boolean overwrites;

    /** What later happens to the memory that it sends. A step that overwrites that memory carries the same value. */
    final ProtocolThresholds.Source source;

    /** Whether it makes a finished sum, which an average divides. */
    final boolean makesResult;

    /** The flags of the {@link Kernel} for those of its operands that are in wide scratch. */
    final int wideOperands;

    // The program sets the rest as it links its instructions.

    /** The bits of the connections that it and the rest of its program use. */
    long connectionsFromHere;

    /** The instruction that must be done before this one may use its connection. */
    int previousOnConnection = NONE;

    /** For a receive that replaces what its round sends to the same peer, that send. */
    int swappedSend = NONE;

    /** What must be done before it may run ahead of its round. */
    int[] dependencies = {};

    /** While it waits, the instructions up to here may run, if their dependencies are done. */
    int windowEnd;

    /** In a program that has {@link Cells}: whether it moves those, or only a block that is too long for one. */
    boolean movesCells;

    boolean movesLongBlock;

    /** Where a message of cells is put together or taken apart. */
    int wireChunk;

    Instruction(
            Step step,
            Slice extent,
            int roundEnd,
            boolean inOrder,
            ProtocolThresholds.Source source,
            boolean makesResult) {
        this.sends = step.sends();
        this.receives = step.receives();
        this.reduces = step.reduces();
        this.peer = step.peer();
        this.leftArea = step.left().area();
        this.leftChunk = step.left().index();
        this.rightArea = step.right().area();
        this.rightChunk = step.right().index();
        this.targetArea = step.target().area();
        this.targetChunk = step.target().index();
        this.ownArea = leftArea == Area.INCOMING ? rightArea : leftArea;
        this.ownChunk = leftArea == Area.INCOMING ? rightChunk : leftChunk;
        this.extentArea = extent.area();
        this.extentChunk = extent.index();
        this.width = extent.width();
        this.connectionBit = sends || receives || step.kind() == Step.Kind.COLLNET ? 1L << connection() : 0;
        this.roundEnd = roundEnd;
        this.windowEnd = roundEnd;
        this.inOrder = inOrder;
        this.source = source;
        this.overwrites =
                source == ProtocolThresholds.Source.SWAPPED || source == ProtocolThresholds.Source.OVERWRITTEN;
        this.makesResult = makesResult;
        this.wideOperands = (leftArea == Area.WIDE_SCRATCH ? Kernel.WIDE_LEFT : 0)
                | (rightArea == Area.WIDE_SCRATCH ? Kernel.WIDE_RIGHT : 0)
                | (targetArea == Area.WIDE_SCRATCH ? Kernel.WIDE_TARGET : 0);
    }

    int connection() {
        return 2 * peer + (sends ? 1 : 0);
    }
}
