package io.jccl.internal.engine;

import io.jccl.api.Communicator;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a program has left undone when it closes a communicator. */
final class LooseEnds {
    private static final int MAX_NAMED = 4;
    private static final String UNRECEIVED = "unreceived";

    private final CallQueue calls;
    private final Mailbox mailbox;
    private final Connections connections;
    private final Mistakes mistakes;

    /** Collectives finish in order, so whoever has seen the last one end has seen them all. */
    private @Nullable PendingRequest lastCollective;

    private boolean checked;

    LooseEnds(CallQueue calls, Mailbox mailbox, Connections connections, Mistakes mistakes) {
        this.calls = calls;
        this.mailbox = mailbox;
        this.connections = connections;
        this.mistakes = mistakes;
    }

    void noteCollective(PendingRequest request) {
        lastCollective = request;
    }

    /** Warns of them, or under {@code strict} returns the failure. */
    @Nullable
    Failure check() {
        checked = true;
        List<String> refused = new ArrayList<>();
        String unawaited = describeUnawaited();
        if (!unawaited.isEmpty()) {
            report("unawaited", " before awaiting " + unawaited + "; await every request before close()", refused);
        }
        String unreceived = mailbox.describeUnexpected(Communicator.ANY_SOURCE);
        if (!unreceived.isEmpty()) {
            report(
                    UNRECEIVED,
                    " with messages that it never received: " + unreceived + "; receive them, or do not send them",
                    refused);
        }
        return refused.isEmpty() ? null : Failure.of(String.join(". Also, ", refused));
    }

    /** For messages that came after {@code close()} had returned, when it is too late to throw. */
    void checkLatecomers(String senders) {
        if (checked && !senders.isEmpty()) {
            mistakes.warnOnce(
                    UNRECEIVED,
                    closed() + " with messages from " + senders
                            + " that it never received; receive them, or do not send them");
        }
    }

    private void report(String kind, String what, List<String> refused) {
        if (mistakes.refuses(kind, closed() + what)) {
            refused.add(closed() + what);
        }
    }

    private String closed() {
        return "rank " + connections.rank() + " closed a communicator";
    }

    private String describeUnawaited() {
        List<Call> unawaited = new ArrayList<>();
        calls.forEachPending(call -> {
            if (!call.completion().isWanted()) {
                unawaited.add(call);
            }
        });
        if (unawaited.isEmpty() && lastCollective != null && !lastCollective.isWanted()) {
            unawaited.add((Call) lastCollective.operation());
        }
        List<String> named = new ArrayList<>();
        for (Call call : unawaited.subList(0, Math.min(MAX_NAMED, unawaited.size()))) {
            named.add(call.describe(connections.ranks()));
        }
        return String.join(", ", named)
                + (unawaited.size() > MAX_NAMED ? " and " + (unawaited.size() - MAX_NAMED) + " more" : "");
    }
}
