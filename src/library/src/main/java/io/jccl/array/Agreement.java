package io.jccl.array;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import org.jspecify.annotations.Nullable;

/** Makes ranks fail together. A rank that threw alone would leave the others waiting for it. */
final class Agreement {
    private Agreement() {}

    /** Collective. If any rank has a complaint, every rank throws the first as an {@link IllegalArgumentException}. */
    static void check(Communicator communicator, @Nullable String complaint) {
        String first = firstComplaint(communicator, complaint);
        if (first != null) {
            throw new IllegalArgumentException(first);
        }
    }

    /** Collective. Returns the complaint of the lowest rank that has one, as "on rank 2, ...", or null if none has. */
    static @Nullable String firstComplaint(Communicator communicator, @Nullable String complaint) {
        long nobody = communicator.size();
        int first = (int) communicator.allReduce(complaint == null ? nobody : communicator.rank(), ReduceOp.MIN);
        if (first == nobody) {
            return null;
        }
        byte[] text = complaint != null && first == communicator.rank() ? complaint.getBytes(UTF_8) : null;
        return "on rank " + first + ", " + new String(communicator.broadcastBytes(text, first), UTF_8);
    }
}
