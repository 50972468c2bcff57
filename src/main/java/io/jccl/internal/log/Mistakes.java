package io.jccl.internal.log;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The mistakes that a program can get away with. Each kind gets one warning, or under {@code strict} an exception. */
public final class Mistakes {
    private final boolean strict;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    public Mistakes(boolean strict) {
        this.strict = strict;
    }

    public boolean isStrict() {
        return strict;
    }

    /** Returns true if the caller must throw, and otherwise warns of the first of its kind. */
    public boolean refuses(String kind, String message) {
        if (!strict) {
            warnOnce(kind, message + ". With strict=on this is an error");
        }
        return strict;
    }

    public boolean hasWarned(String kind) {
        return warned.contains(kind);
    }

    /** For what may be no mistake at all, and so never throws. */
    public void warnOnce(String kind, String message) {
        if (warned.add(kind)) {
            Log.warn(message);
        }
    }
}
