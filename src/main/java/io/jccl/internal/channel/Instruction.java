package io.jccl.internal.channel;

import io.jccl.internal.schedule.Area;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Step;

/** A step, flattened so that the executor follows no pointers, and how it depends on the others of its round. */
final class Instruction {
    static final int FIRST_ON_LINK = -1;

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

    /** The chunks whose length it has. */
    final Area extentArea;

    final int extentChunk;
    final int width;

    /** The step that must be done before this one may use its link. */
    final int previousOnLink;

    /** Whether it must take effect after the earlier steps, having memory in common with one. */
    final boolean inOrder;

    /** Whether it is a send of what its round overwrites, or a step that overwrites it. */
    final boolean overwrites;

    Instruction(Step step, int previousOnLink, boolean inOrder, boolean overwrites) {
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
        Slice extent = step.extent();
        this.extentArea = extent.area();
        this.extentChunk = extent.index();
        this.width = extent.width();
        this.previousOnLink = previousOnLink;
        this.inOrder = inOrder;
        this.overwrites = overwrites;
    }
}
