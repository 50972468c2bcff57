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

    /** By a name that all of its ranks know it under. */
    private final SortedMap<Long, Network> networks = new TreeMap<>();

    private final List<Network> unnamed = new ArrayList<>();

    private @Nullable Failure lateFailure;

    /** The first of those that have been freed, or are about to be. */
    synchronized @Nullable Failure lateFailure() {
        return lateFailure;
    }

    synchronized List<Network> networks() {
        List<Network> all = new ArrayList<>(unnamed);
        all.addAll(networks.values());
        return all;
    }

    /** Collective over the ranks of {@code added}, whose own communicator {@code root} is. */
    void add(Network added, Bootstrap root) {
        SortedMap<Long, Network> finished = takeFinished(added);
        try {
            ByteBuffer offer = ByteBuffer.allocate(Long.BYTES * (1 + finished.size()));
            offer.putLong(ThreadLocalRandom.current().nextLong());
            finished.keySet().forEach(offer::putLong);
            byte[][] offers = root.allGather(offer.array());
            name(added, ByteBuffer.wrap(offers[0]).getLong());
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
                    requireNonNull(finished.remove(name)).transport().close();
                }
            }
        } finally {
            putBack(finished);
        }
    }

    /** Taking them out keeps another thread's wrap from offering them too. */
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

    private synchronized void name(Network network, long name) {
        unnamed.remove(network);
        networks.put(name, network);
    }

    private synchronized void putBack(Map<Long, Network> kept) {
        networks.putAll(kept);
    }
}
