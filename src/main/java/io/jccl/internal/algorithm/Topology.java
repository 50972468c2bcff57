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

/** Which ranks share a host. Hosts are numbered in the order of their lowest ranks. */
public final class Topology {
    private final int[] hostOfRank;
    private final int[][] ranksOfHost;
    private final int[] ringOrder;
    private final int[] ranksBeforeHost;
    private final int maxPerHost;
    private final Map<Integer, Integer> crossingsByDistance = new ConcurrentHashMap<>();

    private Topology(int[] hostOfRank, int[][] ranksOfHost) {
        this.hostOfRank = hostOfRank;
        this.ranksOfHost = ranksOfHost;
        this.ringOrder = new int[hostOfRank.length];
        this.ranksBeforeHost = new int[ranksOfHost.length];
        int placed = 0;
        int max = 0;
        for (int[] ranks : ranksOfHost) {
            ranksBeforeHost[hostOfRank[ranks[0]]] = placed;
            System.arraycopy(ranks, 0, ringOrder, placed, ranks.length);
            placed += ranks.length;
            max = Math.max(max, ranks.length);
        }
        this.maxPerHost = max;
    }

    /** From each rank's host, by any name. */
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

    /** Where a host starts in {@link #ring}. */
    int ranksBefore(int host) {
        return ranksBeforeHost[host];
    }

    /** All ranks, in rank order. */
    Team everyone(int rank) {
        return new Team(IntStream.range(0, ranks()).toArray(), rank);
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
        int[] leaders = new int[hosts()];
        Arrays.setAll(leaders, i -> i == 0 ? root : ranksOfHost[(hostOf(root) + i) % hosts()][0]);
        return new Team(leaders, leaders[Math.floorMod(hostOf(rank) - hostOf(root), hosts())]);
    }

    /** The most ranks of one host whose peer {@code distance} ranks on is on another host. */
    int crossings(int distance) {
        return hosts() == 1
                ? 0
                : crossingsByDistance.computeIfAbsent(distance, _ -> maxLeaving(rank -> rank + distance));
    }

    /** The same, where a rank's peer is the one that differs from it in this bit. */
    int swapCrossings(int bit) {
        return hosts() == 1 ? 0 : crossingsByDistance.computeIfAbsent(-bit, _ -> maxLeaving(rank -> rank ^ bit));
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
