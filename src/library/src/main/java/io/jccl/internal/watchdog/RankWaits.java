package io.jccl.internal.watchdog;

import io.jccl.internal.log.Mistakes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one rank waits for, over all of its communicators. Ranks are those of the transport. */
public final class RankWaits {
    final BitSet peers = new BitSet();
    final List<String> descriptions = new ArrayList<>();
    long stillNanos = Long.MAX_VALUE;

    /** Whether a thread is blocked in jccl, and no other thread of the program seems likely to end its wait. */
    boolean blocked;

    @Nullable
    Mistakes mistakes;

    /** Records that the rank is making progress, and so is not deadlocked. */
    public void noteMoving() {
        stillNanos = 0;
    }

    /** The text that follows "rank 3 waits in"; empty if the rank is not waiting. */
    public String describe() {
        return String.join(" and ", descriptions);
    }
}
