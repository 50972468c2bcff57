package io.jccl.internal.comm;

import io.jccl.api.Communicator;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.enqueue.Async;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.enqueue.PrivateMessages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Collectives on byte arrays that use point-to-point messages, because lengths or partners are not known in advance. */
record ByteAlgorithms(CommContext state) {
    interface Combiner {
        byte[] combine(byte[] left, byte[] right, int rightRank);
    }

    /** Up a binomial tree, in which a rank's children are the ranks right after it, and then a broadcast. */
    byte[] allReduce(byte[] own, Combiner combiner) {
        state.blocking(CallOrigin.REDUCE_VALUES).barrier();
        PrivateMessages tree = new PrivateMessages(state.engine(), PrivateMessages.Topic.REDUCE);
        int rank = state.rank();
        byte[] partial = own;
        for (int distance = 1; (rank & distance) == 0 && distance < state.size() - rank; distance *= 2) {
            partial = combiner.combine(partial, tree.take(tree.claim(rank + distance)), rank + distance);
        }
        if (rank > 0) {
            tree.send(partial, rank - Integer.lowestOneBit(rank), SendMode.STANDARD)
                    .await();
        }
        Blocking sequel = state.blocking(CallOrigin.SEQUEL);
        return new ByteCalls(state, sequel, sequel).broadcast(partial, 0);
    }

    /** Hoefler's NBX: a rank whose sends have all been matched enters a barrier, and receives until that is over. */
    SortedMap<Integer, byte[]> exchange(Map<Integer, byte[]> byDestination) {
        // The barrier detects a rank that is in another collective,
        // and keeps this exchange's messages apart from the previous one's.
        state.blocking(CallOrigin.EXCHANGE).barrier();
        PrivateMessages messages = new PrivateMessages(state.engine(), PrivateMessages.Topic.EXCHANGE);
        List<Request> sends = new ArrayList<>();
        byDestination.forEach((peer, data) -> sends.add(messages.send(data, peer, SendMode.SYNCHRONOUS)));
        SortedMap<Integer, byte[]> bySource = new TreeMap<>();
        PendingRequest next = messages.claim(Communicator.ANY_SOURCE);
        for (int i = 0; i <= sends.size(); i++) {
            Request awaited = i < sends.size()
                    ? sends.get(i)
                    : new Async(state.engine(), state.cache(), CallOrigin.SEQUEL, state.label()).barrier();
            while (Request.awaitAny(awaited, next) == 1) {
                bySource.put(next.status().source(), messages.take(next));
                next = messages.claim(Communicator.ANY_SOURCE);
            }
        }
        next.cancel();
        return bySource;
    }
}
