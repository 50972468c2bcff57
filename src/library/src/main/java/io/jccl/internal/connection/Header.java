package io.jccl.internal.connection;

import java.nio.LongBuffer;

/**
 * The four 64-bit words that precede a message. Collectives and point-to-point messages each give them their own
 * meaning. {@code what} must not be negative, as its sign bit is a flag.
 */
public final class Header {
    public static final int WORDS = 4;
    public static final int BYTES = WORDS * Long.BYTES;

    /**
     * Set in the second word if {@code detail} is not zero. It usually is zero, and is then neither written nor read.
     */
    private static final long HAS_DETAIL = Long.MIN_VALUE;

    private long stamp;
    private long what;
    private long count;
    private long detail;

    public Header set(long stamp, long what, long count, long detail) {
        this.stamp = stamp;
        this.what = detail == 0 ? what : what | HAS_DETAIL;
        this.count = count;
        this.detail = detail;
        return this;
    }

    public long stamp() {
        return stamp;
    }

    public long what() {
        return what & ~HAS_DETAIL;
    }

    public long count() {
        return count;
    }

    public long detail() {
        return detail;
    }

    public void writeTo(LongBuffer words, int index) {
        words.put(index, stamp);
        words.put(index + 1, what);
        words.put(index + 2, count);
        if (detail != 0) {
            words.put(index + 3, detail);
        }
    }

    public Header readFrom(LongBuffer words, int index) {
        long second = words.get(index + 1);
        return set(words.get(index), second & ~HAS_DETAIL, words.get(index + 2), second < 0 ? words.get(index + 3) : 0);
    }

    public boolean isAt(LongBuffer words, int index) {
        return stamp == words.get(index)
                && what == words.get(index + 1)
                && count == words.get(index + 2)
                && (detail == 0 || detail == words.get(index + 3));
    }
}
