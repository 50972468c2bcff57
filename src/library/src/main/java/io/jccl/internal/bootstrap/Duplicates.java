package io.jccl.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.engine.Network;
import io.jccl.internal.operation.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The duplicates of MPI communicators that this rank's wraps run on. Freeing one is collective, but ranks close on their own
 * time. So each later wrap asks which of them every rank is done with, and all free those together. MPI's end frees the rest.
 */
final class Duplicates {
    private static final int MAX_OFFERED = 64;

    /** The key is a random number that a duplicate's ranks agreed on when they made it. */
    private final SortedMap<Long, Network> networks = new TreeMap<>();

    private final List<Network> unnamed = new ArrayList<>();

    private @Nullable Failure lateFailure;

    /** The first failure that showed after {@code close()} on a duplicate that has been freed, or is about to be. */
    synchronized @Nullable Failure lateFailure() {
        return lateFailure;
    }

    synchronized List<Network> networks() {
        List<Network> all = new ArrayList<>(unnamed);
        all.addAll(networks.values());
        return all;
    }

    /** Collective over the ranks of {@code added}. Frees what they have all finished with, and returns their name for {@code added}. */
    long add(Network added) {
        SortedMap<Long, Network> finished = takeFinished(added);
        try {
            ByteBuffer offer = ByteBuffer.allocate(Long.BYTES * (1 + finished.size()));
            offer.putLong(ThreadLocalRandom.current().nextLong());
            for (long name : finished.keySet()) {
                offer.putLong(name);
            }
            byte[][] offers = new TransportAllGather(added.transport()).allGather(offer.array());
            Map<Long, Integer> votes = new HashMap<>();
            for (byte[] bytes : offers) {
                for (ByteBuffer names = ByteBuffer.wrap(bytes).position(Long.BYTES); names.hasRemaining(); ) {
                    long name = names.getLong();
                    votes.put(name, votes.getOrDefault(name, 0) + 1);
                }
            }
            for (long name : List.copyOf(finished.keySet())) {
                if (votes.getOrDefault(name, 0)
                        == requireNonNull(finished.get(name)).transport().size()) {
                    Network freed = requireNonNull(finished.remove(name));
                    freed.printProfile(0);
                    freed.transport().close();
                }
            }
            return ByteBuffer.wrap(offers[0]).getLong();
        } finally {
            putBack(finished);
        }
    }

    /** Removes the duplicates that this rank has finished with, so that a wrap on another thread does not free them too. */
    private synchronized SortedMap<Long, Network> takeFinished(Network added) {
        unnamed.add(added);
        SortedMap<Long, Network> finished = new TreeMap<>();
        for (Map.Entry<Long, Network> entry : networks.entrySet()) {
            entry.getValue().reclaim();
            if (finished.size() < MAX_OFFERED
                    && entry.getValue().engines().isEmpty()
                    && entry.getValue().pause()) {
                finished.put(entry.getKey(), entry.getValue());
            }
        }
        lateFailure = Shutdown.firstMistake(lateFailure, List.copyOf(finished.values()));
        networks.keySet().removeAll(finished.keySet());
        return finished;
    }

    /** Only once init is over: until it has a communicator, a network looks finished to a wrap on another thread. */
    synchronized void allowFreeing(Network network, long name) {
        unnamed.remove(network);
        networks.put(name, network);
    }

    private synchronized void putBack(Map<Long, Network> kept) {
        networks.putAll(kept);
    }
}
