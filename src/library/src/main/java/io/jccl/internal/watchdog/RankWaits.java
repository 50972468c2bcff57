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

    /** Whether a thread is blocked, and is likely all that the program does. */
    boolean blocked;

    @Nullable
    Mistakes mistakes;

    /** Says that something is under way. */
    public void noteMoving() {
        stillNanos = 0;
    }

    /** Completes "rank 3 waits in …"; empty if it does not. */
    public String describe() {
        return String.join(" and ", descriptions);
    }
}
