package io.jccl.internal.link;

import io.jccl.internal.memory.Native;

/** Four words that go ahead of a message. What they mean is between its sender and receiver. */
public final class Header {
    public static final int BYTES = 4 * Long.BYTES;

    private long stamp;
    private long what;
    private long count;
    private long detail;

    public Header set(long stamp, long what, long count, long detail) {
        this.stamp = stamp;
        this.what = what;
        this.count = count;
        this.detail = detail;
        return this;
    }

    public long stamp() {
        return stamp;
    }

    public long what() {
        return what;
    }

    public long count() {
        return count;
    }

    public long detail() {
        return detail;
    }

    public boolean matches(Header other) {
        return stamp == other.stamp && what == other.what && count == other.count && detail == other.detail;
    }

    void writeTo(long address) {
        Native.putLong(address, stamp);
        Native.putLong(address + 8, what);
        Native.putLong(address + 16, count);
        Native.putLong(address + 24, detail);
    }

    void readFrom(long address) {
        set(
                Native.getLong(address),
                Native.getLong(address + 8),
                Native.getLong(address + 16),
                Native.getLong(address + 24));
    }
}
