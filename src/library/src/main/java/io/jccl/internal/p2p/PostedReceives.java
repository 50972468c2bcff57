package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.operation.Failure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The receives and probes that wait for a message, oldest first. */
final class PostedReceives {
    private final IntrusiveList<Message> queue = new IntrusiveList<>();
    private @Nullable MatchIndex<Receive> index;
    private long posts;

    boolean isEmpty() {
        return queue.isEmpty();
    }

    void add(Receive receive) {
        receive.stage = Message.Stage.POSTED;
        receive.sequence = ++posts;
        queue.add(receive);
        if (index != null) {
            index.add(receive.peer, receive.tag, receive);
        }
    }

    /** Returns whether it was still waiting for a match. */
    boolean remove(Receive receive) {
        if (!receive.isUnmatched()) {
            return false;
        }
        receive.stage = Message.Stage.MATCHED;
        queue.remove(receive);
        if (index != null) {
            index.remove(receive.peer, receive.tag, receive);
            index = queue.isEmpty() ? null : index;
        }
        return true;
    }

    /** Takes the oldest that matches. */
    @Nullable
    Receive take(int source, int tag) {
        Receive found = (Receive) queue.first();
        for (int passed = 0; found != null && !found.matches(source, tag); passed++) {
            if (index != null || passed == MatchIndex.LONGEST_SEARCH) {
                found = lookUp(source, tag);
                break;
            }
            found = (Receive) found.next();
        }
        if (found != null) {
            remove(found);
        }
        return found;
    }

    /** The visitor may remove the one that it is given. */
    void forEach(Consumer<Message> visitor) {
        queue.forEach(visitor);
    }

    void failAll(Failure failure) {
        index = null;
        for (Message receive = queue.first(); receive != null; receive = queue.first()) {
            remove((Receive) receive);
            receive.finish(failure);
        }
    }

    private @Nullable Receive lookUp(int source, int tag) {
        if (index == null) {
            MatchIndex<Receive> built = new MatchIndex<>();
            queue.forEach(receive -> built.add(receive.peer, receive.tag, (Receive) receive));
            index = built;
        }
        Receive exact = older(index.oldest(source, tag), index.oldest(Communicator.ANY_SOURCE, tag));
        return Message.isPrivate(tag)
                ? exact
                : older(
                        exact,
                        older(
                                index.oldest(source, Communicator.ANY_TAG),
                                index.oldest(Communicator.ANY_SOURCE, Communicator.ANY_TAG)));
    }

    private static @Nullable Receive older(@Nullable Receive one, @Nullable Receive other) {
        return one == null || (other != null && other.sequence < one.sequence) ? other : one;
    }
}
