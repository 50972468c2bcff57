package io.jccl.array;

import io.jccl.api.AbortedException;
import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that a redistribution shares elements with, and the private communicators that reach them.
 *
 * <p>Ranks that all share with each other and with nobody else, as in a transpose, are a clique. A clique gets a
 * communicator on which to run an alltoall, which keeps the links between hosts fuller than single messages do.
 */
final class Routes {
    private static final String LABEL = "redistribution";

    /** What goes to one rank and what comes from it, as parts of the global array. Null stands for nothing. */
    record Peer(int rank, @Nullable Box sent, @Nullable Box received) {}

    /** In rank order. This rank is always among them. */
    final List<Peer> peers;

    final Communicator everyone;

    /** Exactly the peers, in their order; null unless they are a clique. */
    final @Nullable Communicator clique;

    private boolean failureReported;

    private Routes(List<Peer> peers, Communicator everyone, @Nullable Communicator clique) {
        this.peers = peers;
        this.everyone = everyone;
        this.clique = clique;
    }

    /** Collective. A clique is known by its lowest rank, which is every member's first peer. */
    static Routes connect(Communicator communicator, List<Peer> peers) {
        int lowest = peers.getFirst().rank();
        long[] lowestOf = communicator.allGather(lowest);
        int members = 0;
        for (long other : lowestOf) {
            members += other == lowest ? 1 : 0;
        }
        boolean fits = members > 1 && members == peers.size();
        for (Peer peer : peers) {
            fits &= lowestOf[peer.rank()] == lowest;
        }
        long[] fitsOf = communicator.allGather(fits ? 1 : 0);
        boolean inClique = fits;
        for (Peer peer : peers) {
            inClique &= fitsOf[peer.rank()] == 1;
        }
        Communicator everyone = communicator.duplicate().named(LABEL).withExactTypes();
        if (inClique && members == communicator.size()) {
            return new Routes(peers, everyone, everyone);
        }
        // A quicker rank may already have failed and broken everyone, so the split is of the program's communicator.
        Communicator clique = communicator.split(inClique ? lowest : -1, 0);
        return new Routes(peers, everyone, clique == null ? null : clique.named(LABEL));
    }

    /** A clique's calls do not use {@link #everyone}, so they would miss a failure outside the clique. */
    void checkUnbroken() {
        if (hasOwnClique()) {
            probe(everyone);
        }
    }

    /** Breaks the communicators, so that no rank waits for this one, and returns what this rank should throw. */
    RuntimeException fail(RuntimeException failure) {
        String reason = "on rank " + everyone.rank() + ", " + failure.getMessage();
        if (!failureReported) {
            failureReported = true;
            everyone.abort(reason);
            if (clique != null) {
                clique.abort(reason);
            }
        }
        return failure instanceof IllegalArgumentException ? new IllegalArgumentException(reason, failure) : failure;
    }

    /** One failure breaks both communicators, and a program that has heard of it from one need not hear it again. */
    void close() {
        boolean reported = failureReported || (hasOwnClique() && isBroken(clique));
        try (Communicator _ = clique) {
            everyone.close();
        } catch (AbortedException failure) {
            if (!reported) {
                throw failure;
            }
        }
    }

    private boolean hasOwnClique() {
        return clique != null && clique.size() < everyone.size();
    }

    private static boolean isBroken(@Nullable Communicator communicator) {
        try {
            if (communicator != null) {
                probe(communicator);
            }
            return false;
        } catch (JcclException broken) {
            return true;
        }
    }

    /** Throws if the communicator is broken. A probe for this rank's own messages talks to nobody. */
    private static void probe(Communicator communicator) {
        communicator.tryProbe(communicator.rank(), 0);
    }
}
