package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.internal.concurrent.IntrusiveList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages that wait for a receive, oldest first. */
final class UnexpectedMessages {
    private static final int MAX_SPARE = 64;
    private static final int MAX_DESCRIBED = 4;

    /** Flags for the wildcards that a receive may have. */
    private static final int ANY_SOURCE = 1;

    private static final int ANY_TAG = 2;

    private final IntrusiveList<UnexpectedMessage> queue = new IntrusiveList<>();
    private final Deque<UnexpectedMessage> spare = new ArrayDeque<>();

    /** Made when the queue is long. It lists each message under every combination of wildcards in {@link #indexedChoices}. */
    private @Nullable MatchIndex<UnexpectedMessage> index;

    private int indexedChoices;

    UnexpectedMessage blank() {
        UnexpectedMessage message = spare.poll();
        return message == null ? new UnexpectedMessage() : message;
    }

    void recycle(UnexpectedMessage message) {
        message.ownSend = null;
        message.ahead = null;
        if (spare.size() < MAX_SPARE) {
            spare.push(message);
        }
    }

    void add(UnexpectedMessage message) {
        queue.add(message);
        if (index != null) {
            update(index, indexedChoices, message, true);
        }
    }

    void remove(UnexpectedMessage message) {
        queue.remove(message);
        if (index != null) {
            update(index, indexedChoices, message, false);
            index = queue.isEmpty() ? null : index;
        }
    }

    /** The oldest message that {@code receive} matches, which stays queued. */
    @Nullable
    UnexpectedMessage find(Receive receive) {
        UnexpectedMessage found = queue.first();
        for (int passed = 0; found != null && !receive.matches(found.source, found.tag); passed++) {
            if (passed == MatchIndex.LONGEST_SEARCH) {
                return lookUp(receive);
            }
            found = found.next();
        }
        return found;
    }

    /** Names those from a peer, or from any; empty if there are none. */
    String describe(int peerOrAny) {
        List<String> named = new ArrayList<>();
        int count = 0;
        for (UnexpectedMessage message = queue.first(); message != null; message = message.next()) {
            if ((peerOrAny == Communicator.ANY_SOURCE || peerOrAny == message.source) && ++count <= MAX_DESCRIBED) {
                named.add(message.bytes + " bytes from rank " + message.source + " with tag " + message.tag);
            }
        }
        return String.join(", ", named) + (count > MAX_DESCRIBED ? ", and " + (count - MAX_DESCRIBED) + " more" : "");
    }

    void clear() {
        index = null;
        for (UnexpectedMessage message = queue.first(); message != null; message = queue.first()) {
            queue.remove(message);
        }
        spare.clear();
    }

    private @Nullable UnexpectedMessage lookUp(Receive receive) {
        if (index == null) {
            index = new MatchIndex<>();
            indexedChoices = 0;
        }
        int choice = 1
                << ((receive.peer == Communicator.ANY_SOURCE ? ANY_SOURCE : 0)
                        | (receive.tag == Communicator.ANY_TAG ? ANY_TAG : 0));
        if ((indexedChoices & choice) == 0) {
            indexedChoices |= choice;
            for (UnexpectedMessage message = queue.first(); message != null; message = message.next()) {
                update(index, choice, message, true);
            }
        }
        return index.oldest(receive.peer, receive.tag);
    }

    private static void update(
            MatchIndex<UnexpectedMessage> index, int choices, UnexpectedMessage message, boolean adds) {
        for (; choices != 0; choices &= choices - 1) {
            int wildcards = Integer.numberOfTrailingZeros(choices);
            int source = (wildcards & ANY_SOURCE) == 0 ? message.source : Communicator.ANY_SOURCE;
            int tag = (wildcards & ANY_TAG) == 0 ? message.tag : Communicator.ANY_TAG;
            if (tag != message.tag && Message.isPrivate(message.tag)) {
                continue;
            }
            if (adds) {
                index.add(source, tag, message);
            } else {
                index.remove(source, tag, message);
            }
        }
    }
}
