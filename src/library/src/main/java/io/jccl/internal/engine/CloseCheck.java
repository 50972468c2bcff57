package io.jccl.internal.engine;

import io.jccl.api.Communicator;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.watchdog.Departures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the mistakes that show when a communicator closes: requests never awaited, and messages never received. */
final class CloseCheck {
    private static final int MAX_NAMED = 4;
    private static final int MIN_SWEPT_REQUESTS = 64;

    private final Mailbox mailbox;
    private final Departures departures;
    private final int rank;
    private final Mistakes mistakes;

    /** Collectives finish in order, so whoever has seen the last one end has seen them all. */
    private @Nullable PendingRequest lastCollective;

    /** The receives and long sends that had not been awaited when last looked at, oldest first. */
    private final Deque<PendingRequest> messages = new ArrayDeque<>(0);

    private int nextSweepRequests = MIN_SWEPT_REQUESTS;
    private boolean checked;

    CloseCheck(Mailbox mailbox, Departures departures, int rank, Mistakes mistakes) {
        this.mailbox = mailbox;
        this.departures = departures;
        this.rank = rank;
        this.mistakes = mistakes;
    }

    /** For each request as it starts. A short or buffered send is delivered whether or not it is awaited. */
    void note(PendingRequest request) {
        if (!(request.operation() instanceof Message message)) {
            lastCollective = request;
        } else if (!request.isAwaited()
                && message.peer() != Communicator.NO_RANK
                && !message.isPrivate()
                && !(message instanceof Send send && (send.isEager() || send.isBuffered()))) {
            forgetAwaited();
            messages.add(request);
        }
    }

    /** For {@code close()} to throw; null if nothing is left undone. */
    @Nullable
    Failure check() {
        checked = true;
        List<String> found = new ArrayList<>();
        String unawaited = describeUnawaited();
        if (!unawaited.isEmpty()) {
            found.add(closed() + " before awaiting " + unawaited
                    + "; await every request, or cancel it if it is a receive, before close()");
        }
        addUnreceived("messages that it never received: ", mailbox.describeUnexpected(Communicator.ANY_SOURCE), found);
        addUnreceived("messages that it claimed and never received: ", mailbox.describeClaimed(), found);
        return found.isEmpty() ? departures.findDisagreement() : Failure.of(String.join(". Also, ", found));
    }

    /** For what shows only in the peers' goodbyes, which {@code close()} does not wait for. */
    @Nullable
    Failure checkAfterGoodbyes() {
        Failure disagreement = departures.findDisagreement();
        List<String> found = new ArrayList<>();
        if (checked && disagreement == null) {
            addUnreceived("messages that it never received, from ", departures.describeLatecomers(), found);
        }
        return found.isEmpty() ? disagreement : Failure.of(found.getFirst());
    }

    private void addUnreceived(String what, String which, List<String> found) {
        String mistake = closed() + " with " + what + which + "; receive them, or do not send them";
        if (!which.isEmpty() && mistakes.allowsUnreceived()) {
            mistakes.warnOnce("unreceived", mistake);
        } else if (!which.isEmpty()) {
            found.add(mistake);
        }
    }

    private String closed() {
        return "rank " + rank + " closed a communicator";
    }

    private void forgetAwaited() {
        while (!messages.isEmpty() && isSettled(messages.getFirst())) {
            messages.remove();
        }
        if (messages.size() >= nextSweepRequests) {
            messages.removeIf(CloseCheck::isSettled);
            nextSweepRequests = Math.max(MIN_SWEPT_REQUESTS, 2 * messages.size());
        }
    }

    /** A request with a waiter is not settled yet, because {@code awaitAny} may return another one and leave it unawaited. */
    private static boolean isSettled(PendingRequest request) {
        return request.isAwaited() && !request.hasWaiter();
    }

    private String describeUnawaited() {
        List<String> named = new ArrayList<>();
        int count = 0;
        if (lastCollective != null) {
            messages.addFirst(lastCollective);
        }
        for (PendingRequest request : messages) {
            if (!request.isAwaited() && ++count <= MAX_NAMED) {
                named.add(request.describe());
            }
        }
        messages.clear();
        return String.join(", ", named) + (count > MAX_NAMED ? " and " + (count - MAX_NAMED) + " more" : "");
    }
}
