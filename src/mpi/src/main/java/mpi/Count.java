package mpi;

import org.jspecify.annotations.Nullable;

/** A count that need not fit in an {@code int}. */
@SuppressWarnings({"rawtypes", "ComparableType", "EqualsHashCode", "overrides"}) // mpi.jar's members, and no others.
public final class Count implements Comparable {
    private long count;

    public Count(long count) {
        this.count = count;
    }

    public long getCount() {
        return count;
    }

    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Count that && count == that.count;
    }

    @Override
    public int compareTo(Object other) {
        return Long.compare(count, ((Count) other).count);
    }
}
