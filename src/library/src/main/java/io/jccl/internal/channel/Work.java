package io.jccl.internal.channel;

import io.jccl.internal.connection.Header;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One channel's share of one call, and how far the executor has come with it. It is used again and again. */
final class Work {
    final Window window = new Window();
    final Header header = new Header();

    @Nullable
    Call call;

    /** Where its next window starts, and whether one is open. */
    private long nextElement;

    boolean windowOpen;

    /** Whether its last instruction is done. Its messages may not have left yet. */
    boolean executed;

    /** The first instruction that is not done, and the later ones that were done ahead of it. */
    int programCounter;

    final BitSet doneAhead = new BitSet(0);

    /** No instruction at or after this index has been done ahead of its turn. */
    int doneAheadEnd;

    void begin(Call next, int lane) {
        nextElement = lane * next.compiled.windowCount;
        executed = false;
        if (next.shortChunkBytes != Call.NOT_SHORT) {
            startWindow(next);
        }
        header.set(next.stamp, next.compiled.signature, next.count, next.detail);
    }

    void openWindow(Call current) {
        window.open(current, nextElement);
        startWindow(current);
    }

    private void startWindow(Call current) {
        nextElement += current.compiled.channels * current.compiled.windowCount;
        programCounter = 0;
        doneAheadEnd = 0;
        windowOpen = true;
    }

    void closeWindow(Call current) {
        windowOpen = false;
        executed = nextElement >= current.extentCount;
    }

    /** The bits of the connections on which later calls must wait for it. */
    long connectionsNeeded(Call current) {
        Instruction[] program = current.compiled.instructions;
        int from = windowOpen && nextElement >= current.extentCount ? programCounter : 0;
        return executed || from == program.length ? 0 : program[from].connectionsFromHere;
    }

    /** False if its next instruction must wait for an earlier call. */
    boolean mayGoOn(Call current, long connectionsInUse) {
        return !windowOpen || (current.compiled.instructions[programCounter].connectionBit & connectionsInUse) == 0;
    }

    /** Whether an instruction of a later round is still to do, and waits for no other. */
    boolean isReady(int at, Instruction instruction) {
        if (!isDone(instruction.previousOnConnection) || doneAhead.get(at)) {
            return false;
        }
        for (int earlier : instruction.dependencies) {
            if (!isDone(earlier)) {
                return false;
            }
        }
        return true;
    }

    private boolean isDone(int at) {
        return at < programCounter || doneAhead.get(at);
    }
}
