package io.jccl.internal.log;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The settings for checks on a program's mistakes, and the warnings that have been given, so that each is given once.
 */
public final class Mistakes {
    private final boolean strict;
    private final boolean allowsUnreceived;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    public Mistakes(boolean strict, boolean allowsUnreceived) {
        this.strict = strict;
        this.allowsUnreceived = allowsUnreceived;
    }

    /** Whether to make the checks that cost time. */
    public boolean isStrict() {
        return strict;
    }

    /** Whether a message that is never received gets only a warning. */
    public boolean allowsUnreceived() {
        return allowsUnreceived;
    }

    public boolean hasWarned(String kind) {
        return warned.contains(kind);
    }

    public void warnOnce(String kind, String message) {
        if (warned.add(kind)) {
            Log.warn(message);
        }
    }
}
