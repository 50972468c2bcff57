package io.jccl.internal.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.api.JcclException;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.engine.GroupBody;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.enqueue.PrivateMessages;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Label;
import io.jccl.internal.watchdog.Survivors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Makes a communicator of some ranks, by messages among only those. */
final class Subset {
    private final CommContext parent;
    private final PrivateMessages messages;
    private final int[] ranks;
    private final String tagText;

    /** Partners are chosen in sorted order, so that ranks that list the members in different orders still exchange messages, and detect that. */
    private final int[] sorted;

    private final int position;

    private Subset(CommContext parent, int[] ranks, PrivateMessages messages, String tagText) {
        this.parent = parent;
        this.messages = messages;
        this.tagText = tagText;
        this.ranks = ranks;
        this.sorted = IntStream.of(ranks).sorted().distinct().toArray();
        this.position = Arrays.binarySearch(sorted, parent.rank());
        if (position < 0
                || sorted.length < ranks.length
                || sorted[0] < 0
                || sorted[sorted.length - 1] >= parent.size()) {
            throw new IllegalArgumentException("ranks is " + describe() + "; give distinct ranks from 0 to "
                    + (parent.size() - 1) + ", among them the caller's own, " + parent.rank());
        }
    }

    static CommContext of(CommContext parent, int[] ranks) {
        PrivateMessages messages = new PrivateMessages(parent.engine(), PrivateMessages.Topic.SUBSET);
        return new Subset(parent, Arguments.present(ranks, "ranks").clone(), messages, "").make();
    }

    static CommContext of(CommContext parent, int[] ranks, int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("the tag is " + tag + "; give 0 or more");
        }
        PrivateMessages messages = PrivateMessages.ofSubset(parent.engine(), tag);
        return new Subset(parent, Arguments.present(ranks, "ranks").clone(), messages, " with tag " + tag).make();
    }

    private CommContext make() {
        GroupBody.checkMayWait();
        parent.engine().checkOpen();
        parent.engine().proxy().checkCurrentThread();
        parent.shared().network().reclaim();
        Survivors survivors = parent.engine().survivorsIfBroken();
        if (survivors == null) {
            try {
                return makeByMessages();
            } catch (JcclException failure) {
                // The other survivors may have found the communicator broken before the news came here.
                survivors = blamesOnlyOthers(failure) ? parent.engine().survivorsIfBroken() : null;
                if (survivors == null) {
                    throw failure;
                }
            }
        }
        return new Shrink(parent, survivors, ranks)
                .make(Label.of(Arrays.toString(ranks) + tagText).hash(), describe());
    }

    private boolean blamesOnlyOthers(JcclException failure) {
        int[] blamed = failure.ranks();
        return blamed.length > 0 && IntStream.of(blamed).allMatch(rank -> Arrays.binarySearch(sorted, rank) < 0);
    }

    private CommContext makeByMessages() {
        Address own = parent.shared().reserve();
        ByteBuffer gathered;
        try {
            gathered = allGather(own);
        } catch (RuntimeException failure) {
            parent.shared().release(own, false);
            throw failure;
        }
        List<Address> addresses = new ArrayList<>();
        for (int rank : ranks) {
            addresses.add(Address.readFrom(gathered.position(
                    Math.floorMod(Arrays.binarySearch(sorted, rank) - position, ranks.length) * Address.BYTES)));
        }
        CommContext child = parent.shared().join(addresses);
        // A second allgather serves as the barrier: no rank finishes it before every rank has entered it.
        child.confirm(() -> allGather(own));
        return child;
    }

    /** Bruck's allgather; the result starts with this rank's address. Each message also carries the sender's list of ranks, to detect a mismatch. */
    private ByteBuffer allGather(Address own) {
        byte[] argument = (Label.of(Arrays.toString(ranks)).hash() + " " + describe()).getBytes(UTF_8);
        ByteBuffer line = ByteBuffer.allocate(ranks.length * Address.BYTES);
        own.writeTo(line);
        for (int held = 1; held < ranks.length; held *= 2) {
            int bytes = Math.min(held, ranks.length - held) * Address.BYTES;
            int from = sorted[(position + held) % ranks.length];
            byte[] sent = ByteBuffer.allocate(Integer.BYTES + argument.length + bytes)
                    .putInt(argument.length)
                    .put(argument)
                    .put(line.array(), 0, bytes)
                    .array();
            ByteBuffer received = ByteBuffer.wrap(
                    messages.sendRecv(sent, sorted[(position - held + ranks.length) % ranks.length], from));
            byte[] theirs = new byte[received.getInt()];
            received.get(theirs);
            if (!Arrays.equals(argument, theirs)) {
                throw mismatch(from, new String(theirs, UTF_8).split(" ", 2)[1]);
            }
            line.put(received);
        }
        return line;
    }

    private JcclException mismatch(int peer, String theirs) {
        Failure failure = new Failure(
                Failure.Kind.MISMATCH,
                "ranks disagree on a subset: rank " + parent.rank() + " gave " + describe() + ", and rank " + peer
                        + " gave " + theirs + ". Give the same ranks in the same order",
                null);
        parent.engine().abort(failure);
        return failure.toException();
    }

    private String describe() {
        String listed = ranks.length <= 32
                ? Arrays.toString(ranks)
                : ranks.length + " ranks that start with " + Arrays.toString(Arrays.copyOf(ranks, 8));
        return listed + tagText;
    }
}
