package io.jccl.internal.connection;

import io.jccl.internal.memory.RawMemory;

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

    public void writeTo(long address) {
        RawMemory.putLong(address, stamp);
        RawMemory.putLong(address + 8, what);
        RawMemory.putLong(address + 16, count);
        RawMemory.putLong(address + 24, detail);
    }

    public void readFrom(long address) {
        set(
                RawMemory.getLong(address),
                RawMemory.getLong(address + 8),
                RawMemory.getLong(address + 16),
                RawMemory.getLong(address + 24));
    }
}
