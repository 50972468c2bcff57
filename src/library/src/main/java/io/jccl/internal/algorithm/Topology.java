package io.jccl.internal.algorithm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which ranks share a host. Hosts are numbered in the order of their lowest ranks. */
public final class Topology {
    private final int[] hostOfRank;
    private final int[][] ranksOfHost;
    private final int[] ringOrder;
    private final int[] ranksBeforeHost;
    private final int maxPerHost;
    private final int minPerHost;
    private final int runs;
    private final Map<Integer, Integer> crossingsByDistance = new ConcurrentHashMap<>();
    private final Map<Long, Integer> crossingsByGroup = new ConcurrentHashMap<>();
    private @Nullable Topology onePerHost;
    private @Nullable Topology withoutLast;

    private Topology(int[] hostOfRank, int[][] ranksOfHost) {
        this.hostOfRank = hostOfRank;
        this.ranksOfHost = ranksOfHost;
        this.ringOrder = new int[hostOfRank.length];
        this.ranksBeforeHost = new int[ranksOfHost.length];
        int placed = 0;
        int max = 0;
        int min = Integer.MAX_VALUE;
        for (int[] ranks : ranksOfHost) {
            ranksBeforeHost[hostOfRank[ranks[0]]] = placed;
            System.arraycopy(ranks, 0, ringOrder, placed, ranks.length);
            placed += ranks.length;
            max = Math.max(max, ranks.length);
            min = Math.min(min, ranks.length);
        }
        int hostChanges = 0;
        for (int rank = 1; rank < hostOfRank.length; rank++) {
            hostChanges += hostOfRank[rank] == hostOfRank[rank - 1] ? 0 : 1;
        }
        this.maxPerHost = max;
        this.minPerHost = min;
        this.runs = hostChanges + 1;
    }

    /** {@code hostNames} has an entry for each rank. Ranks with equal entries share a host. */
    public static Topology of(List<?> hostNames) {
        Map<Object, List<Integer>> ranksByName = new LinkedHashMap<>();
        for (int rank = 0; rank < hostNames.size(); rank++) {
            ranksByName.putIfAbsent(hostNames.get(rank), new ArrayList<>());
            requireNonNull(ranksByName.get(hostNames.get(rank))).add(rank);
        }
        int[] hostOfRank = new int[hostNames.size()];
        int[][] ranksOfHost = new int[ranksByName.size()][];
        int host = 0;
        for (List<Integer> ranks : ranksByName.values()) {
            ranksOfHost[host] = new int[ranks.size()];
            for (int i = 0; i < ranks.size(); i++) {
                ranksOfHost[host][i] = ranks.get(i);
                hostOfRank[ranks.get(i)] = host;
            }
            host++;
        }
        return new Topology(hostOfRank, ranksOfHost);
    }

    public static Topology oneHost(int ranks) {
        return of(Collections.nCopies(ranks, 0));
    }

    public int ranks() {
        return hostOfRank.length;
    }

    public int hosts() {
        return ranksOfHost.length;
    }

    public int hostOf(int rank) {
        return hostOfRank[rank];
    }

    /** Each rank's host. The array is not to be changed. */
    public int[] hostsByRank() {
        return hostOfRank;
    }

    public int ranksOn(int host) {
        return ranksOfHost[host].length;
    }

    public int maxPerHost() {
        return maxPerHost;
    }

    int minPerHost() {
        return minPerHost;
    }

    /** How many runs of consecutive ranks on one host there are. */
    int runs() {
        return runs;
    }

    /** A topology with one rank on each host: that of the leaders. */
    synchronized Topology onePerHost() {
        if (onePerHost == null) {
            onePerHost = of(IntStream.range(0, hosts()).boxed().toList());
        }
        return onePerHost;
    }

    /** This topology less its last rank, for costing a phase in which the root takes no part. */
    synchronized Topology withoutLast() {
        if (withoutLast == null) {
            withoutLast = of(Arrays.stream(hostOfRank, 0, Math.max(1, ranks() - 1))
                    .boxed()
                    .toList());
        }
        return withoutLast;
    }

    /**
     * The rank at index {@code place} on the host that is {@code hostsAhead} after {@code host}. Both indexes wrap
     * round.
     */
    int rankOn(int host, int hostsAhead, int place) {
        int[] ranks = ranksOfHost[Math.floorMod(host + hostsAhead, hosts())];
        return ranks[Math.floorMod(place, ranks.length)];
    }

    /** How many ranks the host has that is {@code hostsAhead} after {@code host}. */
    int ranksOn(int host, int hostsAhead) {
        return ranksOn(Math.floorMod(host + hostsAhead, hosts()));
    }

    /** The position in {@link #ring} of the first rank of the host that is {@code hostsAhead} after {@code host}. */
    int ranksBefore(int host, int hostsAhead) {
        return ranksBeforeHost[Math.floorMod(host + hostsAhead, hosts())];
    }

    /** All ranks, in rank order. */
    Team everyone(int rank) {
        int[] all = new int[ranks()];
        for (int peer = 0; peer < all.length; peer++) {
            all[peer] = peer;
        }
        return new Team(all, rank);
    }

    /** All ranks, host by host, so that a ring enters and leaves each host once however the ranks were placed. */
    Team ring(int rank) {
        return new Team(ringOrder, rank);
    }

    /** All ranks, host by host, with {@code root} first: a chain that never returns to a host. */
    Team chain(int rank, int root) {
        return new Team(
                IntStream.range(0, hosts())
                        .flatMap(i -> Arrays.stream(members((hostOf(root) + i) % hosts(), root)))
                        .toArray(),
                rank);
    }

    /** The ranks on {@code rank}'s host, led by {@code root} if it is there. */
    Team host(int rank, int root) {
        return new Team(members(hostOf(rank), root), rank);
    }

    /** The leader of each host, starting with {@code root}, from the point of view of {@code rank}'s leader. */
    Team leaders(int rank, int root) {
        return leaders(rank, root, 0);
    }

    /** As {@link #leaders(int, int)}, with the rank that is {@code place} after each host's leader. */
    Team leaders(int rank, int root, int place) {
        int home = hostOf(root);
        int rootPlace = Arrays.binarySearch(ranksOfHost[home], root);
        int[] leaders = new int[hosts()];
        Arrays.setAll(leaders, ahead -> rankOn(home, ahead, ahead == 0 ? rootPlace + place : place));
        return new Team(leaders, leaders[Math.floorMod(hostOf(rank) - home, hosts())]);
    }

    /** The consecutive ranks around {@code rank} that are on its host. */
    Team run(int rank) {
        int first = rank;
        int last = rank;
        while (first > 0 && !endsRun(first - 1)) {
            first--;
        }
        while (!endsRun(last)) {
            last++;
        }
        return new Team(IntStream.rangeClosed(first, last).toArray(), rank);
    }

    /** The last rank of each run of consecutive ranks on a host. {@code rank} must be one of them. */
    Team endsOfRuns(int rank) {
        return new Team(IntStream.range(0, ranks()).filter(this::endsRun).toArray(), rank);
    }

    private boolean endsRun(int rank) {
        return rank == ranks() - 1 || hostOf(rank + 1) != hostOf(rank);
    }

    /** The most messages that leave one host when each rank sends to the rank {@code distance} ahead. */
    int crossings(int distance) {
        return hosts() == 1
                ? 0
                : crossingsByDistance.computeIfAbsent(distance, _ -> maxLeaving(rank -> rank + distance));
    }

    /** The most messages that leave one host when all exchange within groups of so many ranks, each {@code stride} apart. */
    int groupCrossings(int stride, int members) {
        return hosts() == 1
                ? 0
                : crossingsByGroup.computeIfAbsent((long) stride << Integer.SIZE | members, _ -> {
                    int messages = 0;
                    for (int turn = 1; turn < members; turn++) {
                        int shift = turn;
                        messages += maxLeaving(
                                rank -> rank + ((rank / stride + shift) % members - rank / stride % members) * stride);
                    }
                    return messages;
                });
    }

    private int maxLeaving(IntUnaryOperator peerOf) {
        int[] leaving = new int[hosts()];
        for (int rank = 0; rank < ranks(); rank++) {
            leaving[hostOf(rank)] += hostOf(rank) == hostOf(peerOf.applyAsInt(rank) % ranks()) ? 0 : 1;
        }
        return Arrays.stream(leaving).max().orElseThrow();
    }

    private int[] members(int host, int root) {
        Team members = new Team(ranksOfHost[host], hostOf(root) == host ? root : ranksOfHost[host][0]);
        return IntStream.range(0, members.size()).map(members::ahead).toArray();
    }
}
