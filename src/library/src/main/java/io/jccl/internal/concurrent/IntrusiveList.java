package io.jccl.internal.concurrent;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue whose items carry their own links, so that it never allocates. An item is in one list at a time. */
public final class IntrusiveList<T extends IntrusiveList.Item<T>> {
    /** The base class of list items, which holds their links. */
    public abstract static class Item<T extends Item<T>> {
        @Nullable
        T previous;

        @Nullable
        T next;

        public final @Nullable T next() {
            return next;
        }
    }

    private @Nullable T first;
    private @Nullable T last;

    public @Nullable T first() {
        return first;
    }

    public boolean isEmpty() {
        return first == null;
    }

    public void add(T item) {
        item.previous = last;
        if (last == null) {
            first = item;
        } else {
            last.next = item;
        }
        last = item;
    }

    public void remove(T item) {
        if (item.previous == null) {
            first = item.next;
        } else {
            item.previous.next = item.next;
        }
        if (item.next == null) {
            last = item.previous;
        } else {
            item.next.previous = item.previous;
        }
        item.previous = null;
        item.next = null;
    }

    /** Visits every item. The visitor may remove the one that it is given. */
    public void forEach(Consumer<? super T> visitor) {
        for (T item = first; item != null; ) {
            T following = item.next;
            visitor.accept(item);
            item = following;
        }
    }
}
