package io.jccl.mpicore;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes and merges intercommunicators. */
public final class Intercommunicators {
    private Intercommunicators() {}

    /**
     * Collective over both groups. Their leaders swap the groups' members in a message with the tag on {@code peer}, and tell their own
     * ranks. {@code peer} and {@code remoteLeader} count only on a leader.
     */
    public static CommBacking create(
            CommBacking local, int localLeader, @Nullable CommBacking peer, int remoteLeader, int tag) {
        Fault.tag(tag);
        int[] remote = new int[0];
        Fault refused = null;
        if (local.isRoot(localLeader)) {
            try {
                remote = swapGroups(
                        local, Fault.present(peer, ErrorClass.COMM, "the peer communicator"), remoteLeader, tag);
            } catch (Fault badArgument) {
                refused = badArgument;
            }
        }
        remote = local.communicator()
                .named("making an intercommunicator with tag " + tag)
                .values(Codec.INTS)
                .broadcast(remote, localLeader);
        if (refused != null) {
            throw refused;
        }
        Fault.unless(remote.length > 0, ErrorClass.ARG, "the local leader's arguments were refused; see its error");
        Fault.unless(
                Groups.intersection(local.worldRanks, remote).length == 0,
                ErrorClass.COMM,
                "the two groups of an intercommunicator share a rank; give the leader of a disjoint group");
        boolean isFirst = local.worldRanks[0] < remote[0];
        Communicator both = Session.world()
                .communicator()
                .subset(isFirst ? Groups.union(local.worldRanks, remote) : Groups.union(remote, local.worldRanks), tag);
        return local.joinedTo(new CommBacking.Remote(remote, isFirst ? local.worldRanks.length : 0), both);
    }

    /** Collective. The group that is {@code high} comes last. */
    public static CommBacking merge(CommBacking inter, boolean high) {
        inter.checkInter();
        return requireNonNull(inter.split(0, high ? 1 : 0, null));
    }

    private static int[] swapGroups(CommBacking local, CommBacking peer, int remoteLeader, int tag) {
        int other = peer.destination(peer.checkedRank(remoteLeader), tag);
        int[] members = new int[Session.world().worldRanks.length];
        long count = peer.communicator()
                .sendRecv(Span.of(local.worldRanks), other, Span.of(members), other, tag)
                .count(DataType.INT32);
        return Arrays.copyOf(members, (int) count);
    }
}
